//! A typed view of the items in a CSV's `spec.webhookdefinitions`.

use std::collections::HashMap;

use super::csv::Csv;
use super::{SERVICE_PORT, WebhookKind};
use crate::model::kube::network::admission::WebhookRule;
use crate::model::kube::selector::Selector;
use crate::model::view::{Int, List, Port, PortRef, Text, views};

views! {
    WebhookDefinition in "olm.WebhookDescription" {
        name: Text = "generateName";
        type_name: Text = "type";
        deployment: Text = "deploymentName";
        container_port: Int = "containerPort";
        target_port: Port = "targetPort";
        path: Text = "webhookPath";
        review_versions: List<Text> = "admissionReviewVersions";
        converted_crds: List<Text> = "conversionCRDs";
        rules: List<WebhookRule> = "rules";
        failure_policy: Text = "failurePolicy";
        match_policy: Text = "matchPolicy";
        object_selector: Selector = "objectSelector";
        reinvocation_policy: Text = "reinvocationPolicy";
        side_effects: Text = "sideEffects";
        timeout_seconds: Int = "timeoutSeconds";
    }
}

impl<'a> WebhookDefinition<'a> {
    pub fn kind(self) -> Option<WebhookKind> {
        let mut kinds = WebhookKind::ALL.into_iter();
        kinds.find(|kind| self.type_name() == kind.type_name())
    }

    pub fn is_conversion(self) -> bool {
        self.kind() == Some(WebhookKind::Conversion)
    }

    /// Whether the API server rejects requests while this admission webhook is down (the default).
    pub fn fails_closed(self) -> bool {
        !self.is_conversion() && self.failure_policy() != "Ignore"
    }

    /// The port of the Service that OLM creates for this webhook: `containerPort`, or else 443.
    pub fn port(self) -> i64 {
        self.container_port().get().unwrap_or(SERVICE_PORT)
    }

    /// The pod port that serves this webhook: `targetPort`, or else the Service's port.
    pub fn target(self) -> PortRef<'a> {
        self.target_port().or_number(self.port())
    }
}

impl<'a> Csv<'a> {
    /// Maps the name of each CRD that has a conversion webhook in the CSV to that webhook.
    pub fn converters(self) -> HashMap<&'a str, WebhookDefinition<'a>> {
        let mut converters = HashMap::new();
        for webhook in self.webhooks() {
            if webhook.is_conversion() {
                for crd in webhook.converted_crds().strs() {
                    converters.insert(crd, webhook);
                }
            }
        }
        converters
    }
}
