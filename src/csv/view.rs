//! Reads the parts of a finished CSV.

use std::ops::Deref;

use crate::manifest::Object;
use crate::olm::WebhookKind;
use crate::yaml::Node;

#[derive(Clone, Debug)]
pub struct Csv(pub Object);

/// One of a CSV's webhook definitions.
#[derive(Clone, Copy, Debug)]
pub struct Webhook<'a>(pub &'a Node);

impl Csv {
    pub fn annotate(&mut self, key: &str, value: impl Into<Node>) {
        self.0.node.make("metadata.annotations").set(key, value);
    }

    pub fn webhooks(&self) -> impl Iterator<Item = Webhook<'_>> + Clone {
        self.at("spec.webhookdefinitions").items().iter().map(Webhook)
    }

    /// The install modes that it supports.
    pub fn install_modes(&self) -> Vec<&str> {
        let modes = self.at("spec.installModes").items().iter();
        modes.filter(|mode| mode["supported"].is_true()).map(|mode| mode["type"].str()).collect()
    }
}

impl Deref for Csv {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl<'a> Webhook<'a> {
    pub fn name(self) -> &'a str {
        self.0["generateName"].str()
    }

    pub fn kind(self) -> Option<WebhookKind> {
        WebhookKind::ALL.into_iter().find(|kind| kind.type_name() == self.0["type"].str())
    }

    pub fn is_conversion(self) -> bool {
        self.kind() == Some(WebhookKind::Conversion)
    }
}

impl Deref for Webhook<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.0
    }
}
