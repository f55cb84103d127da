//! `catalog graph`: draws a catalog's upgrade graphs in Mermaid, with one row for each channel.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::finding::{Outcome, Report};
use crate::model::catalog::select::package_named;
use crate::model::catalog::{Channel, Entry, Graph, Package, Subject};
use crate::model::view::Text;
use crate::store::catalog::basic::is_basic_template;
use crate::store::catalog::folder::{Catalog, Purpose, no_packages};
use crate::text::mermaid::{Flowchart, NodeId, Style};

/// Returns a Mermaid flowchart of the package named by `only`, or of all packages if it is `None`.
pub fn draw(path: &Path, only: Option<&str>, report: &mut Report) -> Outcome<String> {
    // Check the content, because a single file may be either a basic template or a catalog.
    let catalog = if is_basic_template(path) {
        Catalog::read_folder_or_template(path, Purpose::Read, report)?
    } else {
        Catalog::read(path, Purpose::Read, report)?
    };
    let packages = catalog.packages();
    if packages.is_empty() {
        return Err(no_packages(path).into());
    }

    let mut chart = Flowchart::new("LR");
    if let Some(name) = only {
        draw_package(&mut chart, &catalog, package_named(&packages, name)?);
    } else {
        for package in packages.values() {
            draw_package(&mut chart, &catalog, package);
        }
    }
    Ok(chart.finish())
}

fn draw_package(chart: &mut Flowchart, catalog: &Catalog, package: &Package) {
    // A template's images need not name their releases, so assume that every entry has a bundle.
    let releases = if catalog.is_template() {
        package.entries().map(Entry::name).collect()
    } else {
        package.release_names()
    };
    let deprecated = package.deprecated().collect();
    for &channel in &package.channels {
        let mut row = ChannelRow {
            chart,
            channel,
            deprecated: &deprecated,
            nodes: HashMap::new(),
        };
        row.draw_entries(&releases);
        row.draw_edges();
        row.draw_end(package);
    }
}

struct ChannelRow<'a, 'c> {
    chart: &'c mut Flowchart,
    channel: Channel<'a>,
    deprecated: &'c HashSet<Subject<'a>>,
    nodes: HashMap<Text<'a>, NodeId>,
}

impl<'a> ChannelRow<'a, '_> {
    fn draw_entries(&mut self, releases: &HashSet<Text<'a>>) {
        for entry in self.channel.entries() {
            let mut lines = vec![self.channel.name().to_string()];
            // Show `skipRange` as text, because drawing its edges would clutter the chart.
            if let Some(range) = entry.skip_range().get() {
                lines.push(format!("from {range}"));
            }

            let name = entry.name();
            if self.deprecated.contains(&Subject::Release(name.or_empty())) {
                lines.push("deprecated".to_owned());
            }
            let style = if releases.contains(&name) {
                Style::Plain
            } else {
                Style::Broken
            };
            let node = self.chart.node(style, name.or_empty(), &lines);
            self.nodes.insert(name, node);
        }
    }

    fn draw_edges(&mut self) {
        for entry in self.channel.entries() {
            if entry.replaces().get().is_some() {
                self.draw_edge(entry.replaces(), "replaced by", entry);
            }
            for skipped in entry.skips() {
                self.draw_edge(skipped, "skipped by", entry);
            }
        }
    }

    fn draw_edge(&mut self, older: Text<'a>, label: &str, newer: Entry<'a>) {
        let from = match self.nodes.get(&older) {
            Some(&node) => node,
            None => {
                let remark = format!("not in {}", self.channel.name());
                self.chart.node(Style::Aside, older.or_empty(), &[remark])
            }
        };
        let to = self.nodes[&newer.name()];
        self.chart.edge(from, to, &[label.to_owned()]);
    }

    /// Draws a final node for the channel itself, with an edge from each of the channel's heads.
    fn draw_end(&mut self, package: &Package) {
        let name = self.channel.name();
        let title = if package.is_default(self.channel) {
            format!("default channel {name}")
        } else {
            format!("channel {name}")
        };
        let mut lines = vec![package.name.to_owned()];
        if self.deprecated.contains(&Subject::Channel(name.or_empty())) {
            lines.push("deprecated channel".to_owned());
        }
        if self.deprecated.contains(&Subject::Package) {
            lines.push("deprecated package".to_owned());
        }
        let end = self.chart.node(Style::Aside, &title, &lines);

        for head in Graph::of(self.channel).heads() {
            let from = self.nodes[&head.name()];
            self.chart.edge(from, end, &["head".to_owned()]);
        }
    }
}
