//! The upgrade graph, one row for each channel.

use std::collections::HashMap;

use super::{Packages, heads};
use crate::mermaid::{Flowchart, Style};

pub fn mermaid(packages: &Packages) -> String {
    let mut chart = Flowchart::new("LR");
    for (name, package) in packages {
        for channel in &package.channels {
            let (title, mut nodes) = (channel["name"].str(), HashMap::new());
            for entry in channel["entries"].items() {
                // A range is written, not drawn: its edges would hide all others.
                let range = entry["skipRange"].as_str().map(|range| format!("from {range}"));
                let lines: Vec<_> = [title.to_owned()].into_iter().chain(range).collect();
                let exists = package.bundles.iter().any(|bundle| bundle["name"] == entry["name"]);
                nodes.insert(
                    entry["name"].str(),
                    chart.node(if exists { Style::Plain } else { Style::Broken }, entry["name"].str(), &lines),
                );
            }
            for entry in channel["entries"].items() {
                let skipped = entry["skips"].strs().map(|from| (from, "skipped by"));
                for (from, label) in
                    entry["replaces"].as_str().map(|from| (from, "replaced by")).into_iter().chain(skipped)
                {
                    let from = nodes
                        .get(from)
                        .copied()
                        .unwrap_or_else(|| chart.node(Style::Aside, from, &[format!("not in {title}")]));
                    chart.edge(from, nodes[entry["name"].str()], &[label.to_owned()]);
                }
            }
            let is_default = package.declarations.iter().any(|it| it["defaultChannel"] == channel["name"]);
            let end = chart.node(
                Style::Aside,
                &format!("{}channel {title}", if is_default { "default " } else { "" }),
                &[(*name).to_owned()],
            );
            heads(channel).iter().for_each(|head| chart.edge(nodes[head["name"].str()], end, &["head".to_owned()]));
        }
    }
    chart.finish()
}
