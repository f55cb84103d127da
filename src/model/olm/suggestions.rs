//! Patches to a generated CSV that findings offer.

use super::csv::Csv;
use super::webhook::WebhookDefinition;
use crate::model::kube::suggestion::Suggestion;
use crate::text::yaml::{Node, map};

/// A webhook definition, and its place in the CSV's list.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub index: usize,
    pub webhook: WebhookDefinition<'a>,
}

impl<'a> Csv<'a> {
    pub fn listed_webhooks(self) -> impl Iterator<Item = Listed<'a>> {
        let webhooks = self.webhooks().iter().enumerate();
        webhooks.map(|(index, webhook)| Listed { index, webhook })
    }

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

impl Listed<'_> {
    /// Keeps the webhook from objects with this label.
    pub fn sparing(self, key: &str, value: &str) -> Suggestion {
        let old = self.webhook.object_selector();
        let mut terms: Vec<_> = old.expressions().iter().map(Node::from).collect();
        terms.push(map! { "key": key, "operator": "NotIn", "values": vec![value] });
        let mut selector = Node::from(old);
        selector.set("matchExpressions", terms);
        self.setting("objectSelector", selector)
    }

    pub fn failing_open(self) -> Suggestion {
        self.setting("failurePolicy", "Ignore".into())
    }

    /// The patch tests the name, since a later release may have another webhook at this index.
    fn setting(self, field: &str, value: Node) -> Suggestion {
        let entry = format!("/spec/webhookdefinitions/{}", self.index);
        let mut suggestion = Suggestion::for_csv();
        suggestion.step(
            "test",
            &format!("{entry}/generateName"),
            self.webhook.name(),
        );
        suggestion.step("add", &format!("{entry}/{field}"), value);
        suggestion
    }
}
