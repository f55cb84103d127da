//! Draws webhook routing in Mermaid. Webhooks with the same type and route share one box.

use indexmap::IndexMap;

use super::{Chain, TracedWebhook, by_chain};
use crate::finding::count;
use crate::generate::resolve::caller::API_SERVICE;
use crate::text::mermaid::{Flowchart, Style};

const NAMES_PER_BOX: usize = 5;

/// A diagram box for one hop, such as a Service or Deployment, and its incoming arrows' label.
struct Step {
    style: Style,
    title: &'static str,
    lines: Vec<String>,
    arrow: Vec<String>,
}

pub fn mermaid(wires: &[TracedWebhook]) -> String {
    let mut chart = Flowchart::new("LR");
    for (chain, wires) in by_chain(wires) {
        let mut ends = Vec::new();
        for (kind, names) in names_by_kind(&wires) {
            let noun = match kind {
                API_SERVICE => "API service".to_owned(),
                _ => format!("{kind} webhook"),
            };
            let title = count(names.len(), &noun);
            ends.push(chart.node(Style::Plain, &title, &shortened(names)));
        }
        for step in steps(chain) {
            let next = chart.node(step.style, step.title, &step.lines);
            for end in ends {
                chart.edge(end, next, &step.arrow);
            }
            ends = vec![next];
        }
    }
    chart.finish()
}

fn names_by_kind<'a>(wires: &[&'a TracedWebhook]) -> IndexMap<&'a str, Vec<String>> {
    let mut kinds: IndexMap<&str, Vec<_>> = IndexMap::new();
    for wire in wires {
        kinds.entry(&wire.kind).or_default().push(wire.name.clone());
    }
    kinds
}

fn shortened(mut names: Vec<String>) -> Vec<String> {
    if names.len() > NAMES_PER_BOX + 1 {
        let more = names.len() - NAMES_PER_BOX;
        names.truncate(NAMES_PER_BOX);
        names.push(format!("and {more} more"));
    }
    names
}

fn steps(chain: &Chain) -> Vec<Step> {
    let mut steps = Vec::new();
    if let Some(service) = &chain.service {
        steps.push(Step {
            style: Style::Plain,
            title: "Service",
            lines: vec![service.clone()],
            arrow: vec![format!("port {}", chain.service_port)],
        });
    }
    if let Some(deployment) = &chain.deployment {
        steps.push(Step {
            style: Style::Plain,
            title: "Deployment",
            lines: vec![deployment.clone(), chain.port_text()],
            arrow: chain.selector_pairs(),
        });
    }
    if let Some(broken) = &chain.broken {
        steps.push(Step {
            style: Style::Broken,
            title: "Broken",
            lines: vec![broken.cause.clone()],
            arrow: Vec::new(),
        });
    } else if let Some(certificate) = &chain.certificate {
        let lines = vec![
            certificate.secret.clone(),
            format!("from {}", certificate.source),
            format!("at {}", certificate.mount_path),
            certificate.under_olm.to_owned(),
        ];
        steps.push(Step {
            style: Style::Aside,
            title: "Certificate",
            lines,
            arrow: Vec::new(),
        });
    }
    steps
}
