//! A CRD's spec as a whole, and what the API server makes of it.

use super::{Crd, CrdVersion};
use crate::model::view::{Any, View};

impl<'a> Crd<'a> {
    pub fn spec(self) -> Any<'a> {
        Any::from_field(self.object().field().child("spec"))
    }

    /// Only v1beta1 may leave its scope out.
    pub fn scope_or_default(self) -> &'a str {
        self.scope().non_empty().unwrap_or("Namespaced")
    }

    pub fn singular_or_default(self) -> String {
        match self.names().singular().non_empty() {
            Some(singular) => singular.to_owned(),
            None => self.kind().or_empty().to_lowercase(),
        }
    }

    pub fn list_kind_or_default(self) -> String {
        match self.names().list_kind().non_empty() {
            Some(list_kind) => list_kind.to_owned(),
            None => format!("{}List", self.kind()),
        }
    }

    /// Whether the CRD itself says so. A CSV can add a webhook too.
    pub fn converts_by_webhook(self) -> bool {
        self.conversion().strategy() == "Webhook"
    }

    /// The version that its resources are stored as.
    pub fn stored_version(self) -> Option<CrdVersion<'a>> {
        self.versions().into_iter().find(|version| version.storage)
    }
}
