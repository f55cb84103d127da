//! Finds webhooks whose calls reach a port on which their server does not listen.
//!
//! A pod need not declare a port to listen on it, and many declare only their metrics port. So a
//! target is reported only if the pod shows that its webhooks are somewhere else.

use std::collections::HashSet;

use crate::check::{Rule, webhook_servers};
use crate::finding::{Code, Finding};
use crate::model::kube::network::admission::DEFAULT_WEBHOOK_PORT;
use crate::model::kube::workload::container::{Container, ContainerPort};
use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::parameters::Parameters;
use crate::model::olm::webhook::WebhookDefinition;
use crate::text::source::{Placed, Pos};
use crate::text::words::has_word;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_targets)];

pub const WEBHOOK_WORDS: &[&str] = &["webhook", "webhooks", "admission"];

const OTHER_USES: &[&str] = &["metrics", "health", "healthz", "probe", "probes", "pprof"];

/// What shows that a server listens on a certain port.
struct Sign {
    port: i64,
    pos: Pos,
    reason: String,
}

fn check_targets(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let parameters = Parameters::new(bundle.csv(), bundle.all());
    for server in webhook_servers(bundle.csv()) {
        let pod = server.deployment.pod();
        let params = parameters.of(server.deployment);
        let targets: HashSet<_> = server
            .targets()
            .filter_map(|it| pod.port_number(it))
            .collect();
        let listeners = params.iter().filter(|it| may_be_listener(**it));
        let mentioned: HashSet<i64> = listeners.flat_map(|it| numbers_in(it.value)).collect();
        let mut told = params.iter().copied().filter_map(listening_port);
        let told = told.find(|sign| !targets.contains(&sign.port));

        let mut seen = HashSet::new();
        for &webhook in &server.webhooks {
            let Some(target) = pod.port_number(webhook.target()) else {
                continue;
            };
            if mentioned.contains(&target) || !seen.insert(target) {
                continue;
            }
            let declared = declared_instead(pod, target, &targets);
            if let Some(sign) = told.as_ref().or(declared.as_ref()) {
                findings.push(unserved(bundle, webhook, target, sign));
            }
        }
    }
}

/// Whether a parameter could tell the program where to listen for webhooks.
fn may_be_listener(parameter: Parameter) -> bool {
    let is_url = parameter.value.contains("://") && !parameter.is_about(&["listen", "bind"]);
    !is_url && !parameter.is_about(OTHER_USES)
}

fn numbers_in(text: &str) -> impl Iterator<Item = i64> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter_map(|digits| digits.parse().ok())
}

/// Reads a parameter such as `--webhook-port=9443` or `WEBHOOK_BIND_ADDRESS=:9443`.
fn listening_port(parameter: Parameter) -> Option<Sign> {
    const FILLERS: &[&str] = &[
        "server", "listen", "bind", "secure", "https", "port", "address", "addr",
    ];
    let digits = parameter.value.rsplit(':').next()?;
    let port: i64 = digits.parse().ok()?;
    let is_known =
        |word: &String| WEBHOOK_WORDS.contains(&word.as_str()) || FILLERS.contains(&word.as_str());
    let is_port = port > 0
        && parameter.located().is_some()
        && parameter.is_about(WEBHOOK_WORDS)
        && parameter.is_about(&["port", "address", "addr"])
        && parameter.words().iter().all(is_known);
    is_port.then(|| Sign {
        port,
        pos: parameter.pos(),
        reason: format!("{parameter} has it listen on {port}"),
    })
}

/// Finds the port that the pod seems to declare for webhooks, unless `target` could be that port.
fn declared_instead(pod: Pod, target: i64, targets: &HashSet<i64>) -> Option<Sign> {
    let is_named = |port: ContainerPort, known: &[&str]| has_word(port.name().or_empty(), known);
    let mut all = pod.all_containers().flat_map(Container::ports);
    if all.any(|port| port.number().get() == Some(target) && !is_named(port, OTHER_USES)) {
        return None;
    }

    let containers = pod.containers().iter();
    let own = containers.filter(|it| !it.is_rbac_proxy());
    for declared in own.flat_map(Container::ports) {
        let port = declared.number().get()?;
        let is_tls = is_named(declared, &["https", "tls"]) || port % 1000 == 443;
        let is_for_webhooks =
            is_named(declared, WEBHOOK_WORDS) || (is_tls && target != DEFAULT_WEBHOOK_PORT);
        let has_other_use = targets.contains(&port) || is_named(declared, OTHER_USES);
        if is_for_webhooks && !has_other_use {
            let pos = declared.pos();
            let reason = format!("its pod declares port {port} instead");
            return Some(Sign { port, pos, reason });
        }
    }
    None
}

fn unserved(bundle: &Bundle, webhook: WebhookDefinition, target: i64, sign: &Sign) -> Finding {
    let Sign { port, pos, reason } = sign;
    let cause = format!(
        "webhook `{}` is called on port {target} of Deployment `{}`, but {reason}",
        webhook.name(),
        webhook.deployment()
    );
    // A generated entry takes its target from a Service, which is then the line to change.
    let in_csv = webhook.target_port().pos();
    let place = bundle
        .input
        .called_ports
        .get(&in_csv)
        .copied()
        .unwrap_or(in_csv);
    let finding = Code::WebhookPortUnserved.at(place, cause);
    finding
        .help(format!("set `targetPort: {port}`"))
        .note(pos, format!("port {port} is here"))
}
