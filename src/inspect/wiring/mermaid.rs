//! The wiring as a diagram. Webhooks of one type and chain share a box, so that a hundred stay readable.

use indexmap::IndexMap;

use super::{Wire, by_chain};
use crate::finding::count;
use crate::text::mermaid::{Flowchart, Style};

/// Names in one box.
const NAMED: usize = 5;

pub fn mermaid(wires: &[Wire]) -> String {
    let mut chart = Flowchart::new("LR");
    for (chain, wires) in by_chain(wires) {
        let mut kinds: IndexMap<_, Vec<_>> = IndexMap::new();
        wires
            .iter()
            .for_each(|wire| kinds.entry(&wire.kind).or_default().push(wire.name.clone()));
        let mut ends = Vec::new();
        for (kind, mut names) in kinds {
            let title = count(names.len(), &format!("{kind} webhook"));
            if names.len() > NAMED + 1 {
                let more = names.split_off(NAMED).len();
                names.push(format!("and {more} more"));
            }
            ends.push(chart.node(Style::Plain, &title, &names));
        }
        let mut extend = |style, title: &str, lines: &[String], label: &[String]| {
            let next = chart.node(style, title, lines);
            ends.drain(..).for_each(|end| chart.edge(end, next, label));
            ends.push(next);
        };
        if let Some(service) = &chain.service {
            extend(
                Style::Plain,
                "Service",
                std::slice::from_ref(service),
                &[format!("port {}", chain.service_port)],
            );
        }
        let pairs: Vec<_> = chain
            .selector
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if let Some(deployment) = &chain.deployment {
            extend(
                Style::Plain,
                "Deployment",
                &[deployment.clone(), chain.port_text()],
                &pairs,
            );
        }
        if let Some(broken) = &chain.broken {
            extend(
                Style::Broken,
                "Broken",
                std::slice::from_ref(&broken.cause),
                &[],
            );
        } else if let Some(it) = &chain.certificate {
            let lines = [
                it.secret.clone(),
                format!("from {}", it.source),
                format!("at {}", it.mount_path),
                it.under_olm.to_owned(),
            ];
            extend(Style::Aside, "Certificate", &lines, &[]);
        }
    }
    chart.finish()
}
