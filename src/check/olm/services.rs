//! Checks that OLM can create its Service for each Deployment with webhooks or API services.

use std::collections::HashMap;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::syntax::names::Form;
use crate::model::olm::bundle::{Bundle, EnabledOptions};
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::olm::{OlmVersion, service_name};
use crate::model::view::PortRef;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_port_conflicts).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_api_service_ports),
    Rule::seen_at_install(check_names),
];

fn check_port_conflicts(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in bundle.csv().servers() {
        let mut first_on_port = HashMap::new();
        for webhook in server.webhooks {
            let first = *first_on_port.entry(webhook.port()).or_insert(webhook);
            if first.target() != webhook.target() {
                findings.push(port_conflict(bundle.choices, first, webhook));
            }
        }
    }
}

fn port_conflict(
    choices: EnabledOptions,
    first: WebhookDefinition,
    second: WebhookDefinition,
) -> Finding {
    let deployment = second.deployment();
    let port = second.port();
    let one = format!("{} (`{}`)", first.target(), first.name());
    let other = format!("{} (`{}`)", second.target(), second.name());
    let cause = format!(
        "OLM makes one Service for Deployment `{deployment}`, \
         whose port {port} cannot lead to both {one} and {other}"
    );
    let fix = if choices.uses_pod_ports {
        "give the two webhooks different ports"
    } else {
        "generate with `--webhook-ports pod`, or give the two Services different ports"
    };
    Code::WebhookPortConflict.at(second.name(), cause).help(fix)
}

/// Reports an API service whose Service port a webhook maps to a different port of the pod.
fn check_api_service_ports(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in bundle.csv().servers() {
        let webhooks = server.webhooks.iter();
        let on_port: HashMap<_, _> = webhooks.map(|it| (it.port(), it)).collect();
        for entry in server.api_services {
            let port = entry.port();
            if let Some(webhook) = on_port.get(&port)
                && webhook.target() != PortRef::Number(port)
            {
                let cause = format!(
                    "OLM makes one Service for Deployment `{}`, whose port {port} cannot lead \
                     to both {port} (this API service) and {} (`{}`)",
                    entry.deployment(),
                    webhook.target(),
                    webhook.name()
                );
                let fix = "set the API service's `containerPort` to the pod's own port";
                let finding = Code::WebhookPortConflict.at(entry.container_port(), cause);
                findings.push(finding.help(fix));
            }
        }
    }
}

fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in bundle.csv().servers() {
        let deployment = server.deployment.name();
        let service = service_name(deployment.or_empty());
        if !Form::DnsLabelFromLetter.allows(&service) {
            let cause = format!(
                "OLM v0 cannot create Service `{service}` for Deployment `{deployment}`: \
                 that is not a valid name"
            );
            let fix = "give the Deployment a name of up to 55 characters that starts with a letter";
            findings.push(Code::WebhookUnreachable.at(deployment, cause).help(fix));
        }
    }
}
