//! Builds the patches to a generated CSV that findings suggest as fixes.

use super::csv::Csv;
use super::webhook::WebhookDefinition;
use crate::model::kube::patch::suggestion::{Suggestion, WebhookEntry};
use crate::text::yaml::{Node, map};

impl<'a> WebhookDefinition<'a> {
    /// Returns this webhook as a patch target. `index` is its position in `webhookdefinitions`.
    pub fn entry(self, index: usize) -> WebhookEntry<'a> {
        WebhookEntry {
            suggestion: Suggestion::for_csv(),
            path: format!("/spec/webhookdefinitions/{index}"),
            name_key: "generateName",
            name: self.name(),
            selector: self.object_selector(),
        }
    }
}

impl Csv<'_> {
    /// Suggests a patch that adds `rules` for `account` to the CSV's `clusterPermissions`.
    pub fn granting(self, account: &str, rules: Vec<Node>) -> Suggestion {
        let path = "/spec/install/spec/clusterPermissions";
        let entry = map! { "serviceAccountName": account, "rules": rules };
        let mut suggestion = Suggestion::for_csv();
        if self.cluster_permissions().is_empty() {
            suggestion.step("add", path, vec![entry]);
        } else {
            suggestion.step("add", &format!("{path}/-"), entry);
        }
        suggestion
    }
}
