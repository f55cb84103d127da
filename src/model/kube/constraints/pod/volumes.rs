//! The API server's constraints on a pod's volumes, for each type of volume source.

use std::ops::RangeInclusive;

use super::syntax::{
    ABSOLUTE_PATH, AZURE_BLOB, AZURE_DISK, CSI_DRIVER, DESCENDING_PATH, FIELD_IN_FILE, FILE_PATH,
    HOSTS_AND_PORTS, ISCSI_NAME, NO_DOT_DOT_PATH, NOT_NEGATIVE, SLASHLESS,
};
use crate::model::kube::constraints::Constraint::{self, *};
use crate::model::kube::constraints::Table;
use crate::model::kube::syntax::names::Form;

const BYTE: RangeInclusive<i64> = 0..=255;

/// The fields that each select a volume source. A volume with no source defaults to `emptyDir`.
#[rustfmt::skip]
const SOURCES: &[&str] = &[
    "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "configMap", "csi",
    "downwardAPI", "emptyDir", "ephemeral", "fc", "flexVolume", "flocker", "gcePersistentDisk",
    "gitRepo", "glusterfs", "hostPath", "image", "iscsi", "nfs", "persistentVolumeClaim",
    "photonPersistentDisk", "portworxVolume", "projected", "quobyte", "rbd", "scaleIO", "secret",
    "storageos", "vsphereVolume",
];

#[rustfmt::skip]
const DATA_SOURCE: &[Constraint] = &[
    Required("name"),
    Required("kind"),
    When("apiGroup", &[""], &[OneOf("kind", &["PersistentVolumeClaim"])]),
    Named("apiGroup", Form::Subdomain),
];

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("core.Volume", &[Required("name"), Named("name", Form::DnsLabel), AtMostOne(SOURCES)]),
    ("core.EmptyDirVolumeSource", &[Matches("sizeLimit", NOT_NEGATIVE)]),
    ("core.HostPathVolumeSource", &[
        Required("path"),
        Matches("path", NO_DOT_DOT_PATH),
        OrEmpty("type", &[OneOf("type", &[
            "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice",
            "BlockDevice",
        ])]),
    ]),

    // Volumes whose files the kubelet writes: Secret, ConfigMap, downward API and projected.
    ("core.SecretVolumeSource", &[Required("secretName"), FileMode("defaultMode")]),
    ("core.ConfigMapVolumeSource", &[Required("name"), FileMode("defaultMode")]),
    ("core.KeyToPath", &[
        Required("key"),
        Required("path"),
        Matches("path", FILE_PATH),
        FileMode("mode"),
    ]),
    ("core.DownwardAPIVolumeSource", &[FileMode("defaultMode")]),
    ("core.DownwardAPIVolumeFile", &[
        Required("path"),
        Matches("path", FILE_PATH),
        FileMode("mode"),
        ExactlyOne(&["fieldRef", "resourceFieldRef"]),
        Matches("fieldRef.fieldPath", FIELD_IN_FILE),
        Required("resourceFieldRef.containerName"),
    ]),
    ("core.ProjectedVolumeSource", &[FileMode("defaultMode")]),
    ("core.VolumeProjection", &[
        AtMostOne(&["secret", "configMap", "downwardAPI", "serviceAccountToken"]),
        Required("secret.name"),
        Required("configMap.name"),
    ]),
    ("core.ServiceAccountTokenProjection", &[
        Required("path"),
        Matches("path", FILE_PATH),
        Within("expirationSeconds", 600..=1 << 32),
    ]),

    // Volumes that are backed by a PersistentVolumeClaim, and the types inside such a claim.
    ("core.PersistentVolumeClaimVolumeSource", &[Required("claimName")]),
    ("core.EphemeralVolumeSource", &[Required("volumeClaimTemplate")]),
    ("core.PersistentVolumeClaimTemplate", &[
        KeysNamed("metadata.labels", Form::Key),
        Named("metadata.labels", Form::LabelValue),
        Forbidden("metadata.name"),
        Forbidden("metadata.generateName"),
        Forbidden("metadata.namespace"),
        Forbidden("metadata.finalizers"),
        Forbidden("metadata.ownerReferences"),
        Forbidden("metadata.resourceVersion"),
        Forbidden("metadata.uid"),
        Forbidden("metadata.generation"),
        Forbidden("metadata.managedFields"),
    ]),
    ("core.PersistentVolumeClaimSpec", &[
        Required("accessModes"),
        OneOf("accessModes", &[
            "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod",
        ]),
        OneOf("volumeMode", &["Filesystem", "Block"]),
        OrEmpty("storageClassName", &[Named("storageClassName", Form::Subdomain)]),
        OrEmpty("volumeAttributesClassName", &[
            Named("volumeAttributesClassName", Form::Subdomain),
        ]),
    ]),
    ("core.TypedLocalObjectReference", DATA_SOURCE),
    ("core.TypedObjectReference", DATA_SOURCE),

    // Volumes that are backed by an external storage system.
    ("core.CSIVolumeSource", &[
        Required("driver"),
        Matches("driver", CSI_DRIVER),
        Required("nodePublishSecretRef.name"),
        Named("nodePublishSecretRef.name", Form::Subdomain),
    ]),
    ("core.NFSVolumeSource", &[Required("server"), Required("path"), Matches("path", ABSOLUTE_PATH)]),
    ("core.ISCSIVolumeSource", &[
        Required("targetPortal"),
        Required("iqn"),
        Matches("iqn", ISCSI_NAME),
        Matches("initiatorName", ISCSI_NAME),
        Within("lun", BYTE),
        Without("secretRef", &[Forbidden("chapAuthDiscovery"), Forbidden("chapAuthSession")]),
    ]),
    ("core.FCVolumeSource", &[
        ExactlyOne(&["targetWWNs", "wwids"]),
        With("targetWWNs", &[Required("lun"), Within("lun", BYTE)]),
    ]),
    ("core.AWSElasticBlockStoreVolumeSource", &[Required("volumeID"), Within("partition", BYTE)]),
    ("core.AzureDiskVolumeSource", &[
        Required("diskName"),
        Required("diskURI"),
        OneOf("cachingMode", &["None", "ReadOnly", "ReadWrite"]),
        OneOf("kind", &["Shared", "Dedicated", "Managed"]),
        When("kind", &["Managed"], &[Matches("diskURI", AZURE_DISK)]),
        When("kind", &["", "Shared", "Dedicated"], &[Matches("diskURI", AZURE_BLOB)]),
    ]),
    ("core.AzureFileVolumeSource", &[Required("secretName"), Required("shareName")]),
    ("core.CephFSVolumeSource", &[NotEmpty("monitors")]),
    ("core.CinderVolumeSource", &[Required("volumeID"), Required("secretRef.name")]),
    ("core.FlexVolumeSource", &[Required("driver")]),
    ("core.FlockerVolumeSource", &[
        ExactlyOne(&["datasetName", "datasetUUID"]),
        Matches("datasetName", SLASHLESS),
    ]),
    ("core.GCEPersistentDiskVolumeSource", &[Required("pdName"), Within("partition", BYTE)]),
    ("core.GitRepoVolumeSource", &[Required("repository"), Matches("directory", DESCENDING_PATH)]),
    ("core.GlusterfsVolumeSource", &[Required("endpoints"), Required("path")]),
    ("core.PhotonPersistentDiskVolumeSource", &[Required("pdID")]),
    ("core.PortworxVolumeSource", &[Required("volumeID")]),
    ("core.QuobyteVolumeSource", &[
        Required("registry"),
        Matches("registry", HOSTS_AND_PORTS),
        Required("volume"),
        MaxBytes("tenant", 64),
    ]),
    ("core.RBDVolumeSource", &[NotEmpty("monitors"), Required("image")]),
    ("core.ScaleIOVolumeSource", &[
        Required("gateway"),
        Required("system"),
        Required("volumeName"),
    ]),
    ("core.StorageOSVolumeSource", &[
        Required("volumeName"),
        Named("volumeName", Form::DnsLabel),
        Named("volumeNamespace", Form::DnsLabel),
        Required("secretRef.name"),
    ]),
    ("core.VsphereVirtualDiskVolumeSource", &[Required("volumePath")]),
];
