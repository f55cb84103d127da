//! Finds webhooks whose calls reach a port on which their server does not listen.
//!
//! A pod need not declare a port to listen on it, and many declare only their metrics port. So a
//! target is reported only if the pod shows that its webhooks are somewhere else.

use std::collections::HashSet;

use crate::check::{Rule, webhook_servers};
use crate::finding::{Code, Finding};
use crate::model::kube::workload::container::{Container, ContainerPort};
use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::parameters::Parameters;
use crate::model::olm::server::Server;
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::PortRef;
use crate::text::source::Placed;
use crate::text::words::words_of;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_targets)];

pub const WEBHOOK_WORDS: &[&str] = &["webhook", "webhooks", "admission"];

/// The port on which controller-runtime serves webhooks, unless it is told otherwise.
const USUAL_PORT: i64 = 9443;

fn check_targets(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let parameters = Parameters::new(bundle.csv(), bundle.all());
    for server in webhook_servers(bundle.csv()) {
        let pod = server.deployment.pod();
        let params = parameters.of(server.deployment);
        let targets: HashSet<_> = server
            .targets()
            .filter_map(|it| pod.port_number(it))
            .collect();
        let mentioned: HashSet<i64> = params.iter().flat_map(|it| numbers_in(it.value)).collect();
        let told = params
            .iter()
            .find_map(|it| listening_port(*it).filter(|(_, port)| !targets.contains(port)));

        let mut seen = HashSet::new();
        for &webhook in server.webhooks.iter().filter(|it| seen.insert(it.target())) {
            let Some(target) = pod
                .port_number(webhook.target())
                .filter(|it| !mentioned.contains(it))
            else {
                continue;
            };
            if let Some((parameter, port)) = told {
                let reason = format!("{parameter} has it listen on {port}");
                findings.push(unserved(&server, webhook, target, port, parameter, &reason));
            } else if let Some(declared) = other_port(pod, target, &targets) {
                let port = declared.number().get().unwrap_or_default();
                let reason = format!("its pod declares port {port} instead");
                findings.push(unserved(&server, webhook, target, port, declared, &reason));
            }
        }
    }
}

fn numbers_in(text: &str) -> impl Iterator<Item = i64> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter_map(|digits| digits.parse().ok())
}

/// Reads a parameter such as `--webhook-port=9443` or `WEBHOOK_BIND_ADDRESS=:9443`.
fn listening_port(parameter: Parameter<'_>) -> Option<(Parameter<'_>, i64)> {
    const OTHER_WORDS: &[&str] = &[
        "server", "listen", "bind", "secure", "https", "port", "address", "addr",
    ];
    let port = parameter
        .value
        .rsplit(':')
        .next()?
        .parse()
        .ok()
        .filter(|port| *port > 0)?;
    let is_known = |word: &String| {
        WEBHOOK_WORDS.contains(&word.as_str()) || OTHER_WORDS.contains(&word.as_str())
    };
    let is_port = parameter.located().is_some()
        && parameter.is_about(WEBHOOK_WORDS)
        && parameter.is_about(&["port", "address", "addr"])
        && parameter.words().iter().all(is_known);
    is_port.then_some((parameter, port))
}

/// If the pod does not declare `target`, returns the port that it seems to declare for webhooks.
fn other_port<'a>(pod: Pod<'a>, target: i64, targets: &HashSet<i64>) -> Option<ContainerPort<'a>> {
    if pod.declared_port(PortRef::Number(target)).is_some() {
        return None;
    }
    let containers = pod
        .containers()
        .iter()
        .filter(|it| it.name() != "kube-rbac-proxy");
    let mut declared = containers.flat_map(Container::ports);
    declared.find(|port| {
        let Some(number) = port.number().get().filter(|it| !targets.contains(it)) else {
            return false;
        };
        let words = words_of(port.name().or_empty());
        let has_any = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
        let is_tls = has_any(&["https", "tls"]) || number % 1000 == 443;
        let is_for_webhooks = has_any(WEBHOOK_WORDS) || (is_tls && target != USUAL_PORT);
        is_for_webhooks && !has_any(&["metrics", "health", "healthz", "probe", "probes"])
    })
}

fn unserved(
    server: &Server,
    webhook: WebhookDefinition,
    target: i64,
    port: i64,
    sign: impl Placed,
    reason: &str,
) -> Finding {
    let cause = format!(
        "webhook `{}` is called on port {target} of Deployment `{}`, but {reason}",
        webhook.name(),
        server.deployment.name()
    );
    let fix = format!(
        "set `targetPort: {port}` in the webhook's Service, or in a hand-made CSV in its entry"
    );
    let finding = Code::WebhookPortUnserved.at(webhook.target_port(), cause);
    finding.help(fix).note(sign, format!("port {port} is here"))
}
