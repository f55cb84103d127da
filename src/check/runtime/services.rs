//! Checks that calls to webhooks and API services reach the right pods through OLM's Service.

use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::crd::Crd;
use crate::model::kube::network::service::{Service, ServicePort};
use crate::model::kube::selector::PodIndex;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::server::Server;
use crate::model::olm::{OlmVersion, service_name};

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_named_ports).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_match_labels),
    Rule::seen_at_install(check_shared_selectors),
    Rule::seen_at_install(check_taken_names),
    Rule::seen_at_install(check_conversions),
];

fn check_named_ports(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in bundle.csv().servers() {
        let deployment = server.deployment;
        for webhook in server.webhooks {
            let port = webhook.target();
            if deployment.pod().port_number(port).is_none() {
                let place = webhook.target_port();
                let cause = format!(
                    "webhook `{}` goes to a port called `{port}`, \
                     which Deployment `{}` does not declare",
                    webhook.name(),
                    deployment.name()
                );
                let fix = "give a container port that name, or target a number";
                findings.push(Code::WebhookUnreachable.at(place, cause).help(fix));
            }
        }
    }
}

fn check_match_labels(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in bundle.csv().servers() {
        let selector = server.deployment.spec().selector();
        if selector.pairs().is_empty() {
            let cause = format!(
                "Deployment `{}` has no `matchLabels`, from which OLM makes the Service of \
                 {} `{}`, so no call reaches it",
                server.deployment.name(),
                server.noun(),
                server.first_served()
            );
            let fix = "add `spec.selector.matchLabels`; a selector cannot change, \
                       so an installed Deployment also needs a new name";
            findings.push(Code::WebhookUnreachable.at(selector, cause).help(fix));
        }
    }
}

fn check_shared_selectors(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let pods = PodIndex::new(csv.deployments());
    let mut found = 0;

    for server in csv.servers() {
        let name = server.deployment.name();
        let selector = server.deployment.spec().selector();
        let Some(target) = server.targets().next() else {
            continue;
        };

        let mut others = pods.selected(selector.pairs());
        others.retain(|other| other.name() != name);
        // If the target port is a name, pods that do not declare that name get no traffic.
        others.retain(|other| other.pod().port_number(target).is_some());
        if others.is_empty() {
            continue;
        }

        let cause = format!(
            "the `matchLabels` of Deployment `{name}` also select the pods of {}, \
             so OLM sends some {} calls there",
            list(others.iter().map(|other| other.name())),
            server.noun()
        );
        let fix = "give those pods labels that differ";
        findings.push(Code::WebhookSelectorShared.at(selector, cause).help(fix));

        found += 1;
        if found == ENOUGH {
            break;
        }
    }
}

/// Returns each shipped Service that has the name of OLM's own, with the server that it is for.
pub fn taken_names(bundle: &Bundle, name_of: fn(&str) -> String) -> Vec<(Service<'_>, Server<'_>)> {
    let services = bundle.all::<Service>();
    let shipped: HashMap<_, _> = services.map(|service| (service.name(), service)).collect();
    let mut taken = Vec::new();
    for server in bundle.csv().servers() {
        let name = name_of(server.deployment.name().or_empty());
        if let Some(&service) = shipped.get(name.as_str()) {
            taken.push((service, server));
        }
    }
    taken
}

/// OLM v0 merges its Service into the shipped one, and the shipped ports can win.
fn check_taken_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for (service, server) in taken_names(bundle, service_name) {
        let clash = format!(
            "{service} has the name of the one that OLM makes for the {}s of Deployment `{}`",
            server.noun(),
            server.deployment.name()
        );
        let fix = "rename this Service if it serves anything else, and leave it out if not";
        let mut called = server.ports();
        let finding = match called.find(|port| service.tcp_port(*port).is_none()) {
            Some(port) => {
                let cause =
                    format!("{clash}, and lacks port {port}, so OLM v0 fails or loses that port");
                Code::WebhookUnreachable.at(service, cause)
            }
            None => Code::ServiceNameTaken.at(
                service,
                format!("{clash}, so {}", effect_of_merge(service, &server)),
            ),
        };
        findings.push(finding.help(fix));
    }
}

fn effect_of_merge(service: Service, server: &Server) -> String {
    let pod = server.deployment.pod();
    for (port, target) in server.ports().zip(server.targets()) {
        if let Some(shipped) = service.tcp_port(port).map(ServicePort::target)
            && pod.port_number(shipped) != pod.port_number(target)
        {
            return format!(
                "under OLM v0 calls may go to its target {shipped}, and not to {target}"
            );
        }
    }
    "OLM v0 merges the two".to_owned()
}

/// Reports CRD conversion webhooks that the CSV omits, whose Service OLM then does not set up.
fn check_conversions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let webhooks = bundle.csv().webhooks().iter();
    let converted: HashSet<_> = webhooks.flat_map(|it| it.converted_crds()).collect();

    for crd in bundle.all::<Crd>() {
        let Some(webhook) = crd.conversion_webhook() else {
            continue;
        };
        let service = webhook.client.service().name();
        if !service.is_empty() && !converted.contains(crd.name()) {
            let cause = format!(
                "CRD `{}` converts through Service `{service}`, but the CSV has no webhook for it, \
                 so OLM will not set up its conversion",
                crd.name()
            );
            let fix = "add that Service to the input, or correct its name; if the operator starts \
                       that server itself, pass `--allow conversion-no-service`";
            let is_reported = bundle.input.broken_services.contains(service.or_empty());
            let finding = Code::ConversionNoService.at(service, cause).help(fix);
            findings.push(finding.recurring().harmless_if(is_reported));
        }
    }
}
