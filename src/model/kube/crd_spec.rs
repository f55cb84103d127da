//! A CRD's spec as a whole, and what the API server makes of it.

use super::crd::{Crd, CrdVersion};
use crate::model::view::{Any, View};

impl<'a> Crd<'a> {
    pub fn spec(self) -> Any<'a> {
        Any::from_field(self.object().field().child("spec"))
    }

    /// Only v1beta1 may leave its scope out.
    pub fn scope_or_default(self) -> &'a str {
        self.scope().non_empty().unwrap_or("Namespaced")
    }

    /// The version that its resources are stored as.
    pub fn stored_version(self) -> Option<CrdVersion<'a>> {
        self.versions().into_iter().find(|version| version.storage)
    }
}
