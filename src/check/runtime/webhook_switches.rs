//! Finds webhooks whose server is turned off, and servers that are on and have no webhook.

use std::collections::HashSet;

use super::cert_folders::{CERTIFICATE_WORDS, ServerMounts};
use super::webhook_ports::WEBHOOK_WORDS;
use crate::check::{Rule, webhook_servers};
use crate::finding::{Code, Finding};
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::parameter::{Parameter, without_overridden};
use crate::model::kube::workload::volume::Volume;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::parameters::Parameters;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{WEBHOOK_CERT, WebhookKind};
use crate::text::source::{Placed, Pos};
use crate::text::words::{has_word, words_of};

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_switched_off),
    Rule::seen_at_install(check_undeclared),
];

const SWITCH_WORDS: &[&str] = &["enable", "enabled", "disable", "disabled"];

/// The names that kubebuilder's scaffold gives the port of its webhooks, and their env var.
const SCAFFOLD_PORT: &str = "webhook-server";
const SCAFFOLD_SWITCH: &str = "ENABLE_WEBHOOKS";

fn check_switched_off(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let parameters = Parameters::new(bundle.csv(), bundle.all());
    for server in webhook_servers(bundle.csv()) {
        let own_words = words_of(server.deployment.name().or_empty());
        let params = without_overridden(&parameters.of(server.deployment));
        let mut switches: Vec<_> = params
            .iter()
            .filter_map(|it| Switch::read(*it, &own_words))
            .collect();
        // Another container, or a switch for one kind, may turn on what this one turns off.
        let on: HashSet<_> = switches
            .iter()
            .filter(|it| it.is_on)
            .map(|it| it.kind)
            .collect();
        switches.retain(|it| !on.contains(&it.kind));

        for switch in switches {
            let mut webhooks = server.webhooks.iter().filter(|it| !on.contains(&it.kind()));
            let Some(webhook) =
                webhooks.find(|it| switch.kind.is_none() || switch.kind == it.kind())
            else {
                continue;
            };
            let cause = format!(
                "{} turns off the server of webhook `{}`, so every call of it fails",
                switch.parameter,
                webhook.name()
            );
            let fix = "turn it on, or leave the webhook out of the input";
            findings.push(
                Code::WebhookSwitchedOff
                    .at(switch.parameter, cause)
                    .help(fix),
            );
        }
    }
}

/// A parameter that turns on or off all of a program's webhooks, or all of one kind.
struct Switch<'a> {
    parameter: Parameter<'a>,
    is_on: bool,
    kind: Option<WebhookKind>,
}

impl<'a> Switch<'a> {
    /// `own_words` may be a prefix, as in `WIDGET_ENABLE_WEBHOOKS`. Any other word, as in
    /// `--enable-pod-webhook`, shows that the switch is for something narrower.
    fn read(parameter: Parameter<'a>, own_words: &[String]) -> Option<Switch<'a>> {
        let is_on = parameter
            .switch()
            .or(is_negative_port(parameter).then_some(false))?;
        // A plain `webhook: false` in a file may be anything, such as a way to send alerts.
        let is_explicit = parameter.located().is_some() || parameter.is_about(SWITCH_WORDS);
        if !is_explicit || !parameter.is_about(WEBHOOK_WORDS) {
            return None;
        }

        let mut kind = None;
        for word in parameter.words() {
            match word.as_str() {
                "conversion" => kind = Some(WebhookKind::Conversion),
                "mutating" | "mutation" => kind = Some(WebhookKind::Mutating),
                "validating" | "validation" => kind = Some(WebhookKind::Validating),
                "controller" | "no" | "operator" | "port" | "server" => {}
                known if WEBHOOK_WORDS.contains(&known) || SWITCH_WORDS.contains(&known) => {}
                _ if own_words.contains(&word) => {}
                _ => return None,
            }
        }
        Some(Switch {
            parameter,
            is_on,
            kind,
        })
    }
}

/// Whether a parameter is like `--webhook-port=-1`, which controller-runtime reads as off.
fn is_negative_port(parameter: Parameter) -> bool {
    parameter.value == "-1" && parameter.is_about(&["port"])
}

fn check_undeclared(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let servers: HashSet<_> = csv
        .servers()
        .iter()
        .map(|it| it.deployment.name())
        .collect();
    let parameters = Parameters::new(csv, bundle.all());
    let writers = csv.writers();
    for deployment in csv
        .deployments()
        .iter()
        .filter(|it| !servers.contains(&it.name()))
    {
        let params = parameters.of(deployment);
        let Some(sign) = sign_of_server(deployment, &params) else {
            continue;
        };
        let is_off = |it: &Parameter| {
            let is_off = it.switch() == Some(false) || matches!(it.value, "-1" | "0");
            is_off && it.is_about(WEBHOOK_WORDS)
        };
        let registers_itself = writers.of_authorities.contains(deployment.pod().account());
        if params.iter().any(is_off) || registers_itself || has_certificate(deployment, &params) {
            continue;
        }

        let cause = format!(
            "Deployment `{}` is set up to serve webhooks, but the CSV has none for it, \
             so OLM mounts no certificate and the server exits at its start",
            deployment.name()
        );
        let fix = "add its webhook configurations to the input, or turn its webhooks off, \
                   which in kubebuilder's scaffold is `ENABLE_WEBHOOKS=false`";
        let is_reported = !bundle.input.broken_services.is_empty();
        findings.push(
            Code::WebhookUndeclared
                .at(sign, cause)
                .help(fix)
                .harmless_if(is_reported),
        );
    }
}

/// Finds the scaffold's port or switch, or a parameter for webhooks that names OLM's folder. Looser
/// signs would mislead: `--cert-dir` may be for metrics, and `--enable-webhook` for Git's webhooks.
fn sign_of_server(deployment: DeploymentEntry, params: &[Parameter]) -> Option<Pos> {
    let containers = deployment.pod().containers().iter();
    let mut ports = containers.flat_map(Container::ports);
    if let Some(port) = ports.find(|port| port.name() == SCAFFOLD_PORT) {
        return Some(port.name().pos());
    }
    let is_switch = |it: &Parameter| it.name == SCAFFOLD_SWITCH && it.switch() == Some(true);
    let is_path = |it: &Parameter| it.is_under(WEBHOOK_CERT.path) && it.is_about(WEBHOOK_WORDS);
    let mut signs = params.iter().filter(|it| is_switch(it) || is_path(it));
    signs.next().map(Placed::pos)
}

/// Whether the pod mounts anything that the server could read a certificate from, or write one to.
fn has_certificate(deployment: DeploymentEntry, params: &[Parameter]) -> bool {
    let mounts = ServerMounts::as_written(deployment);
    let mut paths = params.iter().filter(|it| suggests_certificate(it.name));
    let holds_certificate = |volume: Volume| {
        let mut names = volume
            .secrets()
            .map(|secret| format!("{} {}", volume.name(), secret.name()));
        names.any(|name| suggests_certificate(&name))
    };
    mounts.locate(WEBHOOK_CERT.path).is_some()
        || paths.any(|it| mounts.locate(it.value).is_some())
        || deployment.pod().volumes().iter().any(holds_certificate)
}

fn suggests_certificate(name: &str) -> bool {
    let is_related = has_word(name, CERTIFICATE_WORDS) || has_word(name, WEBHOOK_WORDS);
    is_related && !has_word(name, &["metrics"])
}
