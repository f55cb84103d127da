//! Typed views of a pod's volumes, and of the Secrets and ConfigMaps that they mount.

use crate::model::kube::meta::Meta;
use crate::model::view::{Any, Dict, Flag, List, Text, views};

views! {
    Volume in "core.Volume" {
        name: Text = "name";
        csi: Any = "csi";
        empty_dir: Any = "emptyDir";
        config_map: FileSource = "configMap";
        secret: FileSource = "secret";
        projections: List<Projection> = "projected"."sources";
        downward_files: List<DownwardFile> = "downwardAPI"."items";
        claim: Any = "persistentVolumeClaim";
        claim_name: Text = "persistentVolumeClaim"."claimName";
        ephemeral: Any = "ephemeral";
        claim_template: ClaimTemplate = "ephemeral"."volumeClaimTemplate";
        flex_options: Dict<Text> = "flexVolume"."options";
        iscsi_portal: Text = "iscsi"."targetPortal";
        iscsi_initiator: Text = "iscsi"."initiatorName";
    }

    ClaimTemplate in "core.PersistentVolumeClaimTemplate" {
        meta: Meta = "metadata";
        access_modes: List<Text> = "spec"."accessModes";
        requests: Dict<Text> = "spec"."resources"."requests";
        data_source: DataSource = "spec"."dataSource";
        data_source_ref: DataSource = "spec"."dataSourceRef";
    }

    DataSource in "core.TypedObjectReference" {
        group: Text = "apiGroup";
        kind: Text = "kind";
        name: Text = "name";
        namespace: Text = "namespace";
    }

    Projection in "core.VolumeProjection" {
        secret: FileSource = "secret";
        config_map: FileSource = "configMap";
        downward_files: List<DownwardFile> = "downwardAPI"."items";
    }

    DownwardFile in "core.DownwardAPIVolumeFile" {
        path: Text = "path";
        field_path: Text = "fieldRef"."fieldPath";
    }

    KeyFile in "core.KeyToPath" {
        key: Text = "key";
        path: Text = "path";
    }
}

views! {
    /// A Secret or a ConfigMap in a volume. Only a Secret that is not projected has `secretName`.
    FileSource {
        secret_name: Text = "secretName";
        plain_name: Text = "name";
        items: List<KeyFile> = "items";
        optional: Flag = "optional";
    }
}

impl<'a> Volume<'a> {
    /// The key of the volume's source, such as `hostPath` or `secret`.
    pub fn source_name(self) -> Option<&'a str> {
        let mut entries = self.node().entries();
        let source = entries.find(|(key, value)| *key != "name" && !value.is_null());
        source.map(|(key, _)| key)
    }

    pub fn secrets(self) -> impl Iterator<Item = FileSource<'a>> {
        let projected = self.projections().iter().map(Projection::secret);
        let sources = [self.secret()].into_iter().chain(projected);
        sources.filter(|source| !source.name().is_empty())
    }

    pub fn config_maps(self) -> impl Iterator<Item = FileSource<'a>> {
        let projected = self.projections().iter().map(Projection::config_map);
        let sources = [self.config_map()].into_iter().chain(projected);
        sources.filter(|source| !source.name().is_empty())
    }
}

impl<'a> Projection<'a> {
    /// The file paths in the `items` of this projected Secret, ConfigMap or downward API source.
    pub fn paths(self) -> impl Iterator<Item = Text<'a>> {
        let keys = self
            .secret()
            .items()
            .iter()
            .chain(self.config_map().items());
        let fields = self.downward_files().iter().map(DownwardFile::path);
        keys.map(KeyFile::path).chain(fields)
    }
}

impl<'a> FileSource<'a> {
    pub fn name(self) -> Text<'a> {
        self.secret_name().if_set().unwrap_or(self.plain_name())
    }
}
