//! The two forms in which a bundle blob embeds its CSV: whole manifests, or metadata only.

use super::BundleBlob;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::olm::property::PropertyType;
use crate::text::yaml::Node;

const FIRST_WITH_METADATA: OpenShiftVersion = OpenShiftVersion::new(4, 17);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ReleaseForm {
    /// An `olm.bundle.object` property for each manifest. OpenShift 4.16 and older need this form.
    Objects,
    /// One `olm.csv.metadata` property, with the CSV's descriptive fields but not its icon.
    #[default]
    Metadata,
}

impl ReleaseForm {
    pub fn of(release: BundleBlob) -> Option<ReleaseForm> {
        if release.has_property(PropertyType::CsvMetadata) {
            Some(ReleaseForm::Metadata)
        } else if release.has_property(PropertyType::Object) {
            Some(ReleaseForm::Objects)
        } else {
            None
        }
    }

    pub fn for_openshift(version: OpenShiftVersion) -> ReleaseForm {
        if version < FIRST_WITH_METADATA {
            ReleaseForm::Objects
        } else {
            ReleaseForm::Metadata
        }
    }

    /// Picks the form of the package's newest release, or for a new package the most common form.
    /// Returns `None` if no release has either form.
    pub fn usual<'a>(
        releases: impl Iterator<Item = BundleBlob<'a>>,
        package: &str,
    ) -> Option<ReleaseForm> {
        let (own, others): (Vec<_>, Vec<_>) = releases
            .filter(|it| ReleaseForm::of(*it).is_some())
            .partition(|it| it.package() == package);
        let newest = own.into_iter().max_by_key(|it| it.version());
        if let Some(form) = newest.and_then(ReleaseForm::of) {
            return Some(form);
        }

        let forms = others.iter().filter_map(|it| ReleaseForm::of(*it));
        let with_objects = forms.filter(|form| *form == ReleaseForm::Objects).count();
        if with_objects * 2 > others.len() {
            return Some(ReleaseForm::Objects);
        }
        (!others.is_empty()).then_some(ReleaseForm::Metadata)
    }

    /// Removes from a bundle blob the properties that belong to the form other than `self`.
    pub fn drop_other(self, release: &mut Node) {
        let other = match self {
            ReleaseForm::Objects => PropertyType::CsvMetadata,
            ReleaseForm::Metadata => PropertyType::Object,
        };
        let all = BundleBlob::of(release).properties().iter();
        let kept: Vec<Node> = all
            .filter(|it| !it.has_type(other))
            .map(Node::from)
            .collect();
        release.set("properties", kept);
    }
}
