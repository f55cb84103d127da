//! The wiring for a terminal: each chain once, under the webhooks that share it.

use super::{Chain, Wire, by_chain};
use crate::finding::printable;

pub fn tree(wires: &[Wire]) -> String {
    if wires.is_empty() {
        return "The input has no webhooks.\n".to_owned();
    }
    let blocks = by_chain(wires).into_iter().map(|(chain, wires)| {
        let lines = wires
            .iter()
            .map(|wire| heading(wire))
            .chain(branches(chain));
        lines
            .map(|line| printable(&line) + "\n")
            .collect::<String>()
    });
    blocks.collect::<Vec<_>>().join("\n")
}

fn heading(wire: &Wire) -> String {
    let defaults: Vec<_> = wire
        .defaulted
        .iter()
        .map(|(key, value)| format!("{key}: {value}"))
        .collect();
    let defaults = if defaults.is_empty() {
        String::new()
    } else {
        format!("  (defaulted {})", defaults.join(", "))
    };
    format!(
        "{} {}  {}{defaults}",
        wire.kind,
        wire.name,
        wire.path.as_deref().unwrap_or("/")
    )
}

fn branches(chain: &Chain) -> Vec<String> {
    let pairs: Vec<_> = chain
        .selector
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    let trunk = [
        chain
            .service
            .as_ref()
            .map(|name| format!("Service {name}, port {}", chain.service_port)),
        (!pairs.is_empty()).then(|| format!("selector {}", pairs.join(", "))),
        chain
            .deployment
            .as_ref()
            .map(|name| format!("Deployment {name}")),
    ];
    let mut lines: Vec<_> = trunk
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(depth, text)| format!("{}└─ {text}", "   ".repeat(depth)))
        .collect();
    let indent = "   ".repeat(lines.len());
    let end = chain.broken.as_ref().map_or_else(
        || chain.port_text(),
        |broken| format!("BROKEN: {}", broken.cause),
    );
    lines.push(format!(
        "{indent}{}─ {end}",
        if chain.certificate.is_some() {
            '├'
        } else {
            '└'
        }
    ));
    if let Some(certificate) = &chain.certificate {
        lines.push(format!(
            "{indent}└─ certificate in volume {} at {}",
            certificate.volume, certificate.mount_path
        ));
        lines.push(format!(
            "{indent}   ├─ Secret {}, from {}",
            certificate.secret, certificate.source
        ));
        lines.push(format!("{indent}   └─ {}", certificate.under_olm));
    }
    lines
}
