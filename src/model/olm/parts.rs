//! Maps a CSV's entries to the objects that they represent, so that findings can name the objects.

use super::WebhookKind;
use super::csv::Csv;
use crate::finding::Report;

const CRD: &str = "CustomResourceDefinition";

impl Csv<'_> {
    /// Registers each CSV entry under its object's kind and name, for `--allow CODE:Kind/name`.
    pub fn attribute_parts(self, report: &mut Report) {
        for entry in self.deployments() {
            report.attribute(entry.node(), "Deployment", entry.name().or_empty());
        }
        for entry in self.all_permissions() {
            report.attribute(entry.node(), "ServiceAccount", entry.account().or_empty());
        }
        for entry in self.owned_crds() {
            report.attribute(entry.node(), CRD, entry.name().or_empty());
        }
        for entry in self.api_services() {
            report.attribute(entry.node(), "APIService", &entry.registered_name());
        }
        for webhook in self.webhooks() {
            let kind = match webhook.kind() {
                Some(WebhookKind::Mutating) => "MutatingWebhookConfiguration",
                Some(WebhookKind::Validating) => "ValidatingWebhookConfiguration",
                Some(WebhookKind::Conversion) | None => continue,
            };
            report.attribute(webhook.node(), kind, webhook.name().or_empty());
        }
        for (crd, webhook) in self.converters() {
            report.attribute(webhook.node(), CRD, crd);
        }
        let csv = self.object();
        report.attribute(&csv.node, csv.kind_name(), csv.name());
    }
}
