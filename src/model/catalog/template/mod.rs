//! Catalog templates: short files that opm expands to a catalog. They list bundles by image.

mod read;
pub mod semver;
pub mod substitutes;

pub use read::read_template;

use indexmap::IndexMap;

use super::typed::in_any_case;
use super::{Blob, BundleBlob, Channel, Schema};
use crate::finding::{Code, Finding};
use crate::model::kube::not_an_image;
use crate::model::view::{List, Text, views};
use crate::text::yaml::Node;

views! {
    /// The top-level YAML document of a catalog template.
    Template {
        /// The template's blobs. A semver template has none. A basic one lists bundles by image.
        entries: List<Blob> = "entries";
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemplateKind {
    /// A catalog in which each bundle blob gives only its image.
    Basic,
    /// Lists of bundle images, from whose versions the channels and upgrade edges are derived.
    Semver,
    /// A whole catalog, plus a list of rebuilt bundles that replace some of its releases.
    Substitutes,
}

impl TemplateKind {
    pub const ALL: [TemplateKind; 3] = [
        TemplateKind::Basic,
        TemplateKind::Semver,
        TemplateKind::Substitutes,
    ];

    pub fn schema_name(self) -> &'static str {
        match self {
            TemplateKind::Basic => "olm.template.basic",
            TemplateKind::Semver => "olm.semver",
            TemplateKind::Substitutes => "olm.template.substitutes",
        }
    }
}

impl<'a> Template<'a> {
    pub fn channel(self, name: &str) -> Option<Channel<'a>> {
        let blobs = self.entries().iter();
        let channels = blobs.filter(|it| it.schema() == Some(Schema::Channel));
        channels
            .map(|it| Channel::of(it.node()))
            .find(|it| it.name() == name)
    }

    /// The kind that `schema` names. The key is case-insensitive, as opm's examples write `Schema`.
    pub fn kind(self) -> Option<TemplateKind> {
        let name = in_any_case(self.node(), "schema");
        let mut kinds = TemplateKind::ALL.into_iter();
        kinds.find(|kind| kind.schema_name() == name.str())
    }
}

/// The rendered bundle blob for each image that a template lists.
#[derive(Debug, Default)]
pub struct Images(IndexMap<String, Node>);

impl Images {
    /// Stores an image's bundle blob. Findings about the blob point at `image` in the template.
    pub fn insert(&mut self, image: Text, mut release: Node) {
        release.place_all(image.pos());
        self.0.insert(image.to_string(), release);
    }

    pub fn release(&self, image: Text) -> Result<BundleBlob<'_>, Finding> {
        let name = image.or_empty();
        let release = self.0.get(name).ok_or_else(|| not_an_image(name))?;
        Ok(BundleBlob::of(release))
    }

    pub fn releases(&self) -> impl Iterator<Item = BundleBlob<'_>> {
        self.0.values().map(BundleBlob::of)
    }

    pub fn into_releases(self) -> impl Iterator<Item = Node> {
        self.0.into_values()
    }
}

fn no_version(place: Text, release: BundleBlob) -> Finding {
    let cause = format!("`{}` has no valid version to be ordered by", release.name());
    Code::CatalogInvalid
        .at(place, cause)
        .help("build the bundle with a semantic `spec.version`, such as `1.2.3`")
}
