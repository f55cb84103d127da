//! Checks OLM's rules for webhooks: their Deployments, their names and what they may intercept.

use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::kube::network::admission::WebhookRule;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::Text;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_deployments_exist).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_duplicates).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_duplicates_across_types).stops_render(&[OlmVersion::V0]),
    Rule::seen_at_install(check_wide_rules).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_rules_on_olm_group).stops_render(&[OlmVersion::V0]),
];

pub const ADMISSION_GROUP: &str = "admissionregistration.k8s.io";

/// The resources of `ADMISSION_GROUP` that OLM forbids webhooks to intercept, in OLM's spelling.
const GUARDED_RESOURCES: [&str; 3] = [
    "*",
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
];

fn check_deployments_exist(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let names = csv.deployments().iter().map(DeploymentEntry::name);
    let known: HashSet<_> = names.clone().collect();

    for webhook in csv.webhooks() {
        let deployment = webhook.deployment();
        if !known.contains(&deployment) {
            let cause = format!(
                "webhook `{}` is served by `{deployment}`, \
                 which is not a Deployment of the CSV (it has {})",
                webhook.name(),
                list(names.clone())
            );
            let fix = "generate the bundle again, or correct `deploymentName`";
            let finding = Code::WebhookDeploymentMissing.at(deployment, cause);
            findings.push(finding.help(fix));
        }
    }
}

fn check_duplicates(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for [earlier, later] in same_name_pairs(bundle.csv()) {
        if earlier.kind() == later.kind() {
            findings.push(duplicate(earlier, later));
        }
    }
}

/// Reports webhooks of different types that share a name. OLM v0 rejects them, and OLM v1 does not.
fn check_duplicates_across_types(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for [earlier, later] in same_name_pairs(bundle.csv()) {
        if earlier.kind() != later.kind() {
            findings.push(duplicate(earlier, later));
        }
    }
}

/// Returns `[earlier, later]` pairs: each webhook with the previous webhook of the same name.
fn same_name_pairs(csv: Csv<'_>) -> Vec<[WebhookDefinition<'_>; 2]> {
    let mut last_of_name = HashMap::new();
    let mut pairs = Vec::new();
    for webhook in csv.webhooks() {
        if let Some(earlier) = last_of_name.insert(webhook.name(), webhook) {
            pairs.push([earlier, webhook]);
        }
    }
    pairs
}

fn duplicate(earlier: WebhookDefinition, later: WebhookDefinition) -> Finding {
    let name = later.name();
    let cause = format!("two webhooks are called `{name}`, and OLM needs each name to be unique");
    Code::WebhookDuplicate
        .at(name, cause)
        .help("rename one of them")
        .other_at(earlier.name())
}

fn check_wide_rules(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let is_guarded = |resource| GUARDED_RESOURCES.contains(&resource);
    for intercept in intercepts(bundle.csv()) {
        let mut resources = intercept.rule.resources().strs();
        let is_on_webhooks = intercept.group == ADMISSION_GROUP && resources.any(is_guarded);
        if intercept.group == "*" || is_on_webhooks {
            findings.push(intercept.refused_by("OLM"));
        }
    }
}

/// Reports webhooks that intercept `operators.coreos.com`, which only OLM v0 forbids.
fn check_rules_on_olm_group(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for intercept in intercepts(bundle.csv()) {
        if intercept.group == "operators.coreos.com" {
            findings.push(intercept.refused_by("OLM v0"));
        }
    }
}

/// An API group that a webhook intercepts, together with the webhook and the rule that names it.
pub struct Intercept<'a> {
    pub webhook: WebhookDefinition<'a>,
    pub rule: WebhookRule<'a>,
    pub group: Text<'a>,
}

pub fn intercepts(csv: Csv<'_>) -> Vec<Intercept<'_>> {
    let mut all = Vec::new();
    for webhook in csv.webhooks() {
        for rule in webhook.rules() {
            for group in rule.groups() {
                all.push(Intercept {
                    webhook,
                    rule,
                    group,
                });
            }
        }
    }
    all
}

impl Intercept<'_> {
    pub fn refused_by(&self, olm: &str) -> Finding {
        let name = self.webhook.name();
        let group = self.group;
        let cause = format!("{olm} refuses webhook `{name}` for its rule on API group `{group}`");
        let fix =
            "list the groups that it needs, without OLM's own and without webhook configurations";
        Code::WebhookForbiddenRule.at(group, cause).help(fix)
    }
}
