//! Accessors for a CRD's `spec`, which apply the API server's defaults.

use super::{Crd, CrdVersion};
use crate::model::view::{Any, View};

impl<'a> Crd<'a> {
    pub fn spec(self) -> Any<'a> {
        Any::from_field(self.object().field().child("spec"))
    }

    /// The CRD's scope. It defaults to `Namespaced`, though only a v1beta1 CRD may omit it.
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

    /// Whether the CRD's own conversion strategy is `Webhook`. Webhooks in the CSV are ignored.
    pub fn converts_by_webhook(self) -> bool {
        self.conversion().strategy() == "Webhook"
    }

    /// Whether the API server drops the fields that the schema lacks. In v1beta1 that is opt-in.
    pub fn prunes_unknown_fields(self) -> bool {
        let preserves = self.preserve_unknown_fields().get();
        !preserves.unwrap_or(!self.is_v1())
    }

    /// The CRD's storage version: the one marked `storage: true`.
    pub fn stored_version(self) -> Option<CrdVersion<'a>> {
        self.versions().into_iter().find(|version| version.storage)
    }
}
