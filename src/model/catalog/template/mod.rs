//! Templates: short descriptions of a catalog, which name each release by its image alone.

use super::Blob;
use crate::model::view::{List, Text, views};

views! {
    /// The one document of a template's file.
    Template {
        schema_name: Text = "schema";
        /// A semver template has none. In a basic one, a release needs only its `image`.
        entries: List<Blob> = "entries";
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemplateKind {
    /// A catalog without the details of its releases.
    Basic,
    /// Lists of images, whose versions decide the channels and edges.
    Semver,
    /// A whole catalog, and rebuilds that take the place of some of its releases.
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

impl Template<'_> {
    /// opm finds the key in any case, and its own examples write `Schema`.
    pub fn kind(self) -> Option<TemplateKind> {
        let mut fields = self.node().entries();
        let (_, name) = fields.find(|(key, _)| key.eq_ignore_ascii_case("schema"))?;
        let mut kinds = TemplateKind::ALL.into_iter();
        kinds.find(|kind| kind.schema_name() == name.str())
    }
}
