//! Patches to a generated CSV that findings offer.

use super::csv::Csv;
use super::webhook::WebhookDefinition;
use crate::model::kube::patch::suggestion::{Suggestion, WebhookEntry};
use crate::text::yaml::{Node, map};

impl<'a> WebhookDefinition<'a> {
    /// `index` is its place in the CSV's list.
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
