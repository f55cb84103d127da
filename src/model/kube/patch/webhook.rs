//! Builds the merge patches for one webhook that findings offer as fixes.

use crate::model::kube::network::admission::{AdmissionWebhook, WebhookConfiguration};
use crate::model::kube::selector::Selector;
use crate::model::olm::webhook::WebhookDefinition;
use crate::text::yaml::{Node, map};

/// A merge patch, and the kind and name of the object that it is for.
pub struct WebhookPatch<'a> {
    pub kind: &'a str,
    /// `None` for the CSV, whose name changes with each release.
    pub name: Option<&'a str>,
    pub body: Node,
}

/// A webhook that a patch can change.
#[derive(Clone, Copy)]
pub enum WebhookEntry<'a> {
    InConfiguration(WebhookConfiguration<'a>, AdmissionWebhook<'a>),
    InCsv(WebhookDefinition<'a>),
}

impl<'a> WebhookEntry<'a> {
    /// Returns a patch whose `objectSelector` makes the webhook skip objects with this label.
    pub fn excluding_label(self, key: &str, value: &str) -> WebhookPatch<'a> {
        // A merge patch replaces the list of expressions, so the patch repeats the old ones.
        let old_terms = self.object_selector().expressions().iter();
        let mut terms: Vec<_> = old_terms.map(Node::from).collect();
        terms.push(map! { "key": key, "operator": "NotIn", "values": vec![value] });
        self.patch(map! { "objectSelector": map! { "matchExpressions": terms } })
    }

    /// Returns a patch that admits requests while the webhook is down.
    pub fn failing_open(self) -> WebhookPatch<'a> {
        self.patch(map! { "failurePolicy": "Ignore" })
    }

    fn object_selector(self) -> Selector<'a> {
        match self {
            WebhookEntry::InConfiguration(_, webhook) => webhook.object_selector(),
            WebhookEntry::InCsv(definition) => definition.object_selector(),
        }
    }

    fn patch(self, fields: Node) -> WebhookPatch<'a> {
        match self {
            WebhookEntry::InConfiguration(owner, webhook) => WebhookPatch {
                kind: owner.object().kind_name(),
                name: Some(owner.name()),
                body: map! { "webhooks": vec![fields.with("name", webhook.name())] },
            },
            WebhookEntry::InCsv(definition) => {
                let entry = fields.with("generateName", definition.name());
                let entry = entry.with("type", &definition.node()["type"]);
                WebhookPatch {
                    kind: "ClusterServiceVersion",
                    name: None,
                    body: map! { "spec": map! { "webhookdefinitions": vec![entry] } },
                }
            }
        }
    }
}
