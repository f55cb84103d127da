//! Prints webhook routing as a text tree. Each route appears once, under the webhooks that use it.

use super::{Chain, TracedWebhook, by_chain};
use crate::finding::printable;

pub fn tree(wires: &[TracedWebhook]) -> String {
    if wires.is_empty() {
        return "The input has no webhooks.\n".to_owned();
    }
    let mut blocks = Vec::new();
    for (chain, wires) in by_chain(wires) {
        let mut block = String::new();
        for line in wires.into_iter().map(heading).chain(branches(chain)) {
            block += &printable(&line);
            block.push('\n');
        }
        blocks.push(block);
    }
    blocks.join("\n")
}

fn heading(wire: &TracedWebhook) -> String {
    let path = wire.path.as_deref().unwrap_or("/");
    let mut text = format!("{} {}  {path}", wire.kind, wire.name);
    if !wire.defaulted.is_empty() {
        let defaults = wire.defaulted.iter();
        let defaults: Vec<_> = defaults
            .map(|(key, value)| format!("{key}: {value}"))
            .collect();
        text += &format!("  (defaulted {})", defaults.join(", "));
    }
    text
}

fn branches(chain: &Chain) -> Vec<String> {
    let mut lines = Vec::new();
    let mut indent = String::new();
    for step in hop_lines(chain) {
        lines.push(format!("{indent}└─ {step}"));
        indent += "   ";
    }
    let end = match &chain.broken {
        Some(broken) => format!("BROKEN: {}", broken.cause),
        None => chain.port_text(),
    };
    let Some(it) = &chain.certificate else {
        lines.push(format!("{indent}└─ {end}"));
        return lines;
    };
    lines.extend([
        format!("{indent}├─ {end}"),
        format!(
            "{indent}└─ certificate in volume {} at {}",
            it.volume, it.mount_path
        ),
        format!("{indent}   ├─ Secret {}, from {}", it.secret, it.source),
        format!("{indent}   └─ {}", it.under_olm),
    ]);
    lines
}

pub(super) fn hop_lines(chain: &Chain) -> Vec<String> {
    let mut steps = Vec::new();
    if let Some(service) = &chain.service {
        steps.push(format!("Service {service}, port {}", chain.service_port));
    }
    if !chain.selector.is_empty() {
        steps.push(format!("selector {}", chain.selector_pairs().join(", ")));
    }
    if let Some(deployment) = &chain.deployment {
        steps.push(format!("Deployment {deployment}"));
    }
    steps
}
