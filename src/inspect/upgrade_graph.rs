//! The upgrade graph, one row for each channel.

use std::collections::{HashMap, HashSet};

use std::path::Path;

use crate::finding::{Outcome, Report, list, say};
use crate::model::catalog::{Packages, heads};
use crate::store::catalog::folder::{Catalog, Purpose};
use crate::text::mermaid::{Flowchart, Style};
use crate::text::source::Pos;

pub fn graph(folder: &Path, only: Option<&str>, report: &mut Report) -> Outcome<String> {
    let catalog = Catalog::read(folder, Purpose::Read, report)?;
    let mut packages = catalog.packages();
    match only {
        _ if packages.is_empty() => {
            return Err(say::catalog_empty(Pos::NONE, folder.display()).into());
        }
        Some(name) if !packages.contains_key(name) => {
            return Err(say::no_such_package(Pos::NONE, name, list(packages.keys())).into());
        }
        _ => packages.retain(|name, _| only.is_none_or(|only| only == *name)),
    }
    Ok(mermaid(&packages))
}

fn mermaid(packages: &Packages) -> String {
    let mut chart = Flowchart::new("LR");
    for (name, package) in packages {
        let bundles: HashSet<_> = package
            .bundles
            .iter()
            .map(|bundle| bundle["name"].str())
            .collect();
        for channel in &package.channels {
            let (title, mut nodes) = (channel["name"].str(), HashMap::new());
            for entry in channel["entries"].items() {
                // A range is written, not drawn: its edges would hide all others.
                let range = entry["skipRange"]
                    .as_str()
                    .map(|range| format!("from {range}"));
                let lines: Vec<_> = [title.to_owned()].into_iter().chain(range).collect();
                let exists = bundles.contains(entry["name"].str());
                nodes.insert(
                    entry["name"].str(),
                    chart.node(
                        if exists { Style::Plain } else { Style::Broken },
                        entry["name"].str(),
                        &lines,
                    ),
                );
            }
            for entry in channel["entries"].items() {
                let skipped = entry["skips"].strs().map(|from| (from, "skipped by"));
                for (from, label) in entry["replaces"]
                    .as_str()
                    .map(|from| (from, "replaced by"))
                    .into_iter()
                    .chain(skipped)
                {
                    let from = nodes.get(from).copied().unwrap_or_else(|| {
                        chart.node(Style::Aside, from, &[format!("not in {title}")])
                    });
                    chart.edge(from, nodes[entry["name"].str()], &[label.to_owned()]);
                }
            }
            let is_default = package
                .declarations
                .iter()
                .any(|it| it["defaultChannel"] == channel["name"]);
            let end = chart.node(
                Style::Aside,
                &format!(
                    "{}channel {title}",
                    if is_default { "default " } else { "" }
                ),
                &[(*name).to_owned()],
            );
            heads(channel)
                .iter()
                .for_each(|head| chart.edge(nodes[head["name"].str()], end, &["head".to_owned()]));
        }
    }
    chart.finish()
}
