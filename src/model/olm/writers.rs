//! Finds the ServiceAccounts whose RBAC lets them overwrite OLM's certificates or CA bundles.

use std::collections::HashSet;

use super::csv::Csv;
use crate::model::kube::rbac::PolicyRule;

/// The names of a CSV's ServiceAccounts, grouped by whether they may write Secrets or CA bundles.
#[derive(Default)]
pub struct Writers<'a> {
    pub of_secrets: HashSet<&'a str>,
    /// The accounts that may write webhook configurations or APIServices, which hold a `caBundle`.
    pub of_authorities: HashSet<&'a str>,
}

impl<'a> Csv<'a> {
    pub fn writers(self) -> Writers<'a> {
        let mut writers = Writers::default();
        for permission in self.all_permissions() {
            let account = permission.account().or_empty();
            for rule in permission.rules() {
                if rule.writes("", "secrets") {
                    writers.of_secrets.insert(account);
                }
                if rule.writes_webhooks() || rule.writes("apiregistration.k8s.io", "apiservices") {
                    writers.of_authorities.insert(account);
                }
            }
        }
        writers
    }
}

impl PolicyRule<'_> {
    pub fn writes_webhooks(self) -> bool {
        let group = "admissionregistration.k8s.io";
        self.writes(group, "validatingwebhookconfigurations")
            || self.writes(group, "mutatingwebhookconfigurations")
    }

    fn writes(self, group: &str, resource: &str) -> bool {
        let mut verbs = self.verbs().strs();
        self.groups().covers(group)
            && self.resources().covers(resource)
            && verbs.any(|verb| matches!(verb, "create" | "update" | "patch" | "*"))
    }
}
