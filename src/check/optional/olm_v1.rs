//! What OLM v1 refuses and OLM v0 does not. `generate` always runs these.

use std::collections::HashSet;

use super::Values;
use crate::check::Rule;
use crate::check::olm::webhooks::{ADMISSION_GROUP, intercepts};
use crate::finding::{Code, Finding};
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[
    check_webhook_rules,
    check_converted_once,
    check_api_services,
    check_install_mode,
    check_dependencies,
];

pub fn check_all(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    for rule in RULES {
        rule(bundle, findings);
    }
}

pub fn check_webhook_rules(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for intercept in intercepts(bundle.csv()) {
        let mut resources = intercept.rule.resources().strs();
        let is_on_webhooks = intercept.group == ADMISSION_GROUP && resources.any(is_guarded);
        if intercept.group == "olm.operatorframework.io" || is_on_webhooks {
            findings.push(intercept.refused_by("OLM v1"));
        }
    }
}

/// Whether it names webhook configurations, in any case and either number.
fn is_guarded(resource: &str) -> bool {
    let lower = resource.to_lowercase();
    let singular = lower.strip_suffix('s').unwrap_or(&lower);
    matches!(
        singular,
        "mutatingwebhookconfiguration" | "validatingwebhookconfiguration"
    )
}

pub fn check_converted_once(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let mut converted = HashSet::new();
    for webhook in bundle.csv().webhooks() {
        let crds = webhook.converted_crds();
        for crd in crds {
            if !converted.insert(crd) {
                let cause = format!("two webhooks convert `{crd}`, which OLM v1 refuses");
                let fix = "remove it from one of them";
                findings.push(Code::ConversionCrd.at(crds, cause).help(fix));
            }
        }
    }
}

pub fn check_api_services(bundle: &Bundle, findings: &mut Vec<Finding>) {
    if let Some(entry) = bundle.csv().api_services().first() {
        let cause = "OLM v1 does not install API services";
        let fix = "serve the API through a CRD, or publish for OLM v0 only";
        findings.push(Code::OlmV1Unsupported.at(entry, cause).help(fix));
    }
}

/// Only advice: such a bundle works under OLM v0, and under v1 with its optional features.
fn check_install_mode(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    if !csv.supported_modes().contains(&ALL_NAMESPACES) {
        let cause = "the CSV does not support `AllNamespaces`, \
                     the only mode that OLM v1 installs by default";
        let fix = "support `AllNamespaces` if the operator can";
        findings.push(Code::OlmV1Limited.at(csv.install_modes(), cause).help(fix));
    }
}

/// Only advice, for the same reason.
fn check_dependencies(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let required_crd = bundle.csv().required_crds().first().map(CrdEntry::node);
    if let Some(entry) = required_crd.or(bundle.metadata.dependencies.first()) {
        let cause = "the bundle declares dependencies, \
                     and OLM v1 resolves none and refuses such a bundle from a catalog";
        let fix = "have the operator check for what it needs when it starts";
        findings.push(Code::OlmV1Limited.at(entry, cause).help(fix));
    }
}
