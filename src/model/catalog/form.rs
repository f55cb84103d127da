//! The two forms in which a release carries its CSV.

use super::BundleBlob;
use crate::model::olm::property::PropertyType;
use crate::text::yaml::Node;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ReleaseForm {
    /// Each manifest whole, which OpenShift 4.16 and older need.
    Objects,
    /// Only what the CSV says for a catalog's visitors, without its icon.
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

    /// That of the package's newest release. For a new package, that of most of the others.
    pub fn usual<'a>(releases: impl Iterator<Item = BundleBlob<'a>>, package: &str) -> ReleaseForm {
        let (own, others): (Vec<_>, Vec<_>) = releases
            .filter(|it| ReleaseForm::of(*it).is_some())
            .partition(|it| it.package() == package);
        let newest = own.into_iter().max_by_key(|it| it.version());
        if let Some(form) = newest.and_then(ReleaseForm::of) {
            return form;
        }

        let forms = others.iter().filter_map(|it| ReleaseForm::of(*it));
        let with_objects = forms.filter(|form| *form == ReleaseForm::Objects).count();
        if with_objects * 2 > others.len() {
            ReleaseForm::Objects
        } else {
            ReleaseForm::Metadata
        }
    }

    /// Removes what a release has of the other form.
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
