//! Finds webhooks whose server is turned off, and servers that are on and have no webhook.

use std::collections::HashSet;

use super::cert_folders::ServerMounts;
use super::webhook_ports::WEBHOOK_WORDS;
use crate::check::{Rule, webhook_servers};
use crate::finding::{Code, Finding};
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::parameter::Parameter;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::parameters::Parameters;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{WEBHOOK_CERT, WebhookKind};
use crate::text::source::{Placed, Pos};
use crate::text::words::words_of;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_switched_off),
    Rule::seen_at_install(check_undeclared),
];

const SWITCH_WORDS: &[&str] = &["enable", "enabled", "disable", "disabled"];

/// The name that kubebuilder's scaffold gives the port of its webhooks.
const SCAFFOLD_PORT: &str = "webhook-server";

fn check_switched_off(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let parameters = Parameters::new(bundle.csv(), bundle.all());
    for server in webhook_servers(bundle.csv()) {
        let own_words = words_of(server.deployment.name().or_empty());
        let params = parameters.of(server.deployment);
        let mut switches: Vec<_> = params
            .iter()
            .filter_map(|it| Switch::read(*it, &own_words))
            .collect();
        // One container may serve the webhooks while another has them off.
        let on: HashSet<_> = switches
            .iter()
            .filter(|it| it.is_on)
            .map(|it| it.kind)
            .collect();
        switches.retain(|it| !on.contains(&it.kind));

        for switch in switches {
            let mut webhooks = server.webhooks.iter();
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
        let is_on = parameter.switch()?;
        // A plain `webhook: false` in a file may be anything, such as a way to send alerts.
        let is_explicit = parameter.located().is_some() || parameter.is_about(SWITCH_WORDS);
        if !is_explicit || !parameter.is_about(WEBHOOK_WORDS) {
            return None;
        }

        let mut kind = None;
        for word in parameter.words() {
            match word.as_str() {
                "conversion" => kind = Some(WebhookKind::Conversion),
                "mutating" => kind = Some(WebhookKind::Mutating),
                "validating" => kind = Some(WebhookKind::Validating),
                "no" | "server" => {}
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
            it.is_about(WEBHOOK_WORDS) && (it.switch() == Some(false) || it.value == "-1")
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

/// Finds the scaffold's port, or a parameter for webhooks that names OLM's folder. A plain
/// `--cert-dir` may be for metrics, whose server signs a certificate if it finds none.
fn sign_of_server(deployment: DeploymentEntry, params: &[Parameter]) -> Option<Pos> {
    let mut ports = deployment
        .pod()
        .containers()
        .iter()
        .flat_map(Container::ports);
    let port = ports.find(|port| port.name() == SCAFFOLD_PORT);
    let path = params
        .iter()
        .find(|it| it.is_under(WEBHOOK_CERT.path) && it.is_about(WEBHOOK_WORDS));
    port.map(|it| it.name().pos()).or(path.map(Placed::pos))
}

/// Whether the pod mounts anything that the server could read a certificate from, or write one to.
fn has_certificate(deployment: DeploymentEntry, params: &[Parameter]) -> bool {
    let mounts = ServerMounts::as_written(deployment);
    let mut paths = params
        .iter()
        .filter(|it| it.is_about(&["cert", "certs", "certdir", "tls"]));
    let mut volumes = deployment.pod().volumes().iter();
    mounts.locate(WEBHOOK_CERT.path).is_some()
        || paths.any(|it| !it.is_about(&["metrics"]) && mounts.locate(it.value).is_some())
        || volumes
            .any(|it| it.secrets().next().is_some() && !it.name().or_empty().contains("metrics"))
}
