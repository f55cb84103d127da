//! Rules for what OLM v1 rejects but OLM v0 accepts. `generate` always runs these rules.

use std::collections::HashSet;

use super::Values;
use crate::check::Rule;
use crate::check::olm::webhooks::{ADMISSION_GROUP, intercepts};
use crate::check::runtime::services::taken_names;
use crate::finding::{Code, Finding};
use crate::model::olm::apis::{ApiServiceEntry, CrdEntry};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::needs::{NeededKind, Supplier, Supply};
use crate::model::olm::parameters::Parameters;
use crate::model::olm::property::Property;
use crate::model::olm::{
    ALL_NAMESPACES, AUTHORITY_KEY, MULTI_NAMESPACE, OlmVersion, v1_service_name,
};

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_webhook_rules).stops_render(&[OlmVersion::V1]),
    Rule::seen_at_install(check_converted_once).stops_render(&[OlmVersion::V1]),
    Rule::seen_at_install(check_api_services).stops_render(&[OlmVersion::V1]),
    Rule::seen_at_install(check_webhook_ports),
    Rule::seen_at_install(check_install_mode),
    Rule::seen_at_install(check_dependencies),
    Rule::seen_at_install(check_authority_key),
    Rule::seen_at_install(check_operator_conditions),
    Rule::seen_at_install(check_annotations),
];

/// The annotations that OLM v0 puts on an operator's pods, and OLM v1 does not.
const V0_ANNOTATIONS: [&str; 4] = [
    "olm.operatorGroup",
    "olm.operatorNamespace",
    "olmcahash",
    "operatorframework.io/properties",
];

pub fn check_all(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    for rule in RULES {
        (rule.check)(bundle, findings);
    }
    check_service_names(bundle, findings);
}

/// This is not in `RULES`, since `generate` already warns of such a Service for OLM v0.
fn check_service_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for (service, server) in taken_names(bundle, v1_service_name) {
        let cause = format!(
            "OLM v1 makes its own {service} for Deployment `{}`, \
             and with Helm 3.19 its install fails on the pair",
            server.deployment.name()
        );
        let fix = "rename this Service if it serves anything else, and leave it out if not";
        findings.push(
            Code::OlmV1Unsupported
                .at(service, cause)
                .help(fix)
                .tolerated(),
        );
    }
}

fn check_webhook_rules(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for intercept in intercepts(bundle.csv()) {
        let mut resources = intercept.rule.resources().strs();
        let is_on_webhooks = intercept.group == ADMISSION_GROUP && resources.any(is_guarded);
        if intercept.group == "olm.operatorframework.io" || is_on_webhooks {
            findings.push(intercept.refused_by("OLM v1"));
        }
    }
}

/// Whether an entry of a webhook rule's `resources` names webhook configurations, in any case.
fn is_guarded(resource: &str) -> bool {
    let lower = resource.to_lowercase();
    let singular = lower.strip_suffix('s').unwrap_or(&lower);
    matches!(
        singular,
        "mutatingwebhookconfiguration" | "validatingwebhookconfiguration"
    )
}

fn check_converted_once(bundle: &Bundle, findings: &mut Vec<Finding>) {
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

fn check_api_services(bundle: &Bundle, findings: &mut Vec<Finding>) {
    if let Some(entry) = bundle.csv().api_services().first() {
        let cause = "OLM v1 does not install API services";
        let fix = "serve the API through a CRD, or publish for OLM v0 only and pass `--allow olm-v1-unsupported`";
        findings.push(Code::OlmV1Unsupported.at(entry, cause).help(fix));
    }
}

/// Requires `containerPort` on webhooks: OLM v0 defaults it to 443, but OLM v1 writes an invalid 0.
fn check_webhook_ports(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        if !webhook.container_port().is_set() {
            let name = webhook.name();
            let cause = format!("webhook `{name}` has no `containerPort`, which OLM v1 needs");
            let fix = "add `containerPort: 443`, which is OLM v0's default";
            findings.push(Code::OlmV1Unsupported.at(name, cause).help(fix).recurring());
        }
    }
}

fn check_install_mode(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let modes = csv.supported_modes();
    let fix = "support `AllNamespaces` if the operator can";
    if modes == [MULTI_NAMESPACE] {
        let cause = "the CSV supports only `MultiNamespace`, which OLM v1 never installs";
        findings.push(
            Code::OlmV1Unsupported
                .at(csv.install_modes(), cause)
                .help(fix),
        );
    } else if !modes.contains(&ALL_NAMESPACES) {
        // This is only advice, since OLM v1 can install the other modes with optional features on.
        let cause = "the CSV does not support `AllNamespaces`, \
                     the only mode that OLM v1 installs by default";
        findings.push(Code::OlmV1Limited.at(csv.install_modes(), cause).help(fix));
    }
}

/// Reports dependencies, as advice only: OLM v1 rejects them only in bundles from a catalog.
fn check_dependencies(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let mut places = Vec::new();
    places.extend(csv.required_crds().iter().map(CrdEntry::pos));
    places.extend(csv.required_api_services().iter().map(ApiServiceEntry::pos));
    for dependency in bundle.metadata.dependencies.iter().map(Property::of) {
        // OLM v1 ignores `olm.label` dependencies, so they are not reported.
        if dependency.type_name() != "olm.label" {
            places.push(dependency.pos());
        }
    }
    for property in bundle.properties().iter().map(Property::of) {
        if property.is_requirement() {
            places.push(property.pos());
        }
    }

    for place in places {
        let cause = "the bundle declares dependencies, \
                     and OLM v1 resolves none and refuses such a bundle from a catalog";
        let fix = "have the operator check for what it needs when it starts";
        findings.push(Code::OlmV1Limited.at(place, cause).help(fix));
    }
}

fn check_authority_key(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let supply = Supply::of(bundle);
    let deployments = bundle.csv().deployments().iter();
    let mut needs: Vec<_> = deployments.flat_map(|it| supply.needs(it)).collect();
    needs.retain(|need| need.kind == NeededKind::Secret);
    needs.retain(|need| matches!(supply.supplier_of_secret(need.name), Some(Supplier::Olm)));

    for key in needs.into_iter().flat_map(|need| need.keys) {
        if key == AUTHORITY_KEY {
            let cause = format!(
                "under OLM v1 a server's Secret has no key `{key}`, \
                 so a pod that requires it does not start"
            );
            let fix = "do without it, or set `optional: true` beside the Secret's name";
            findings.push(Code::OlmV1Unsupported.at(key, cause).help(fix));
        }
    }
}

fn check_operator_conditions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let mut places = Vec::new();
    for rule in csv
        .all_rules()
        .filter(|it| it.groups().contains("operators.coreos.com"))
    {
        let mut resources = rule.resources().iter();
        places.extend(resources.find(|it| it.or_empty().starts_with("operatorconditions")));
    }
    for parameter in Parameters::new(csv, bundle.all()).all() {
        if parameter.value.contains("$(OPERATOR_CONDITION_NAME)") {
            places.push(parameter.text);
        }
    }

    for place in places {
        let cause = "the operator uses `operatorconditions`, but OLM v1 has no such API \
                     and does not set `OPERATOR_CONDITION_NAME`";
        let fix = "have the operator skip its OperatorCondition where that variable is not set";
        findings.push(Code::OlmV1Limited.at(place, cause).help(fix));
    }
}

fn check_annotations(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    for deployment in csv.deployments() {
        let pod = deployment.pod();
        for field in pod.downward_fields() {
            let reads = |key: &&str| field == format!("metadata.annotations['{key}']").as_str();
            let Some(key) = V0_ANNOTATIONS.into_iter().find(reads) else {
                continue;
            };
            if pod.meta().annotations().contains(key) || csv.annotation(key).is_set() {
                continue;
            }
            let cause = format!(
                "Deployment `{}` reads the annotation `{key}`, which only OLM v0 sets, \
                 so under OLM v1 the value is empty",
                deployment.name()
            );
            let fix = match key {
                "olm.operatorNamespace" => "read `metadata.namespace` instead",
                _ => "have the operator do without it",
            };
            findings.push(Code::OlmV1Limited.at(field, cause).help(fix));
        }
    }
}
