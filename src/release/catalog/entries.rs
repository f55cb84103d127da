//! Creates or updates a release's channel entries, with their upgrade edges, for `catalog add`.

use super::add::Replaces;
use super::editing::with_new_entry;
use crate::finding::{Code, Finding};
use crate::model::catalog::{Channel, Edge, Entry, Ranks, edit, rewire};
use crate::model::olm::csv::Csv;
use crate::store::catalog::folder::Catalog;
use crate::text::yaml::Node;

pub struct Entries<'a> {
    pub csv: Csv<'a>,
    /// The CSV of the release's existing bundle blob. With `olm.csv.metadata`, just annotations.
    pub old_csv: Option<Csv<'a>>,
    pub package: &'a str,
    /// A named release overrides both the CSV and the existing channel entry.
    pub replaces: Replaces<'a>,
    pub ranks: &'a Ranks,
}

impl Entries<'_> {
    /// Returns channel `name` with the release in it. Reports chosen or kept edges in `changes`.
    pub fn updated_channel(
        &self,
        catalog: &Catalog,
        name: &str,
        changes: &mut Vec<Finding>,
    ) -> Node {
        let empty = edit::new_channel(self.package, name);
        let stored = catalog.channel(self.package, name);
        let channel = stored.unwrap_or(Channel::of(&empty));

        if let Some(old) = channel.entry(self.csv.name()) {
            return edit::with_entry(channel, self.with_edges(old.into(), changes));
        }
        let mut entry = self.with_edges(edit::new_entry(self.csv.name()), changes);
        if self.replaces == Replaces::PreviousInChannel {
            entry = rewire::after_previous(Entry::of(&entry), channel, self.ranks);
        }
        with_new_entry(channel, entry, self.ranks, changes)
    }

    /// Copies the CSV's upgrade edges into `entry`. The CSV overwrites an existing edge only if it
    /// equals the old CSV's, because any other value may be a manual correction.
    fn with_edges(&self, mut entry: Node, changes: &mut Vec<Finding>) -> Node {
        for edge in Edge::ALL {
            if let (Edge::Replaces, Replaces::Named(replaces)) = (edge, self.replaces) {
                edit::set_edge(&mut entry, edge, replaces);
                continue;
            }
            let wanted = edge.in_csv(self.csv);
            let current = edge.in_entry(Entry::of(&entry));
            let is_the_old_csvs = self.old_csv.is_some_and(|old| edge.in_csv(old) == current);
            if wanted.is_empty() {
                // Drop only a stale `skipRange`: dropping other edges could create a second head.
                if is_the_old_csvs && edge == Edge::SkipRange {
                    edit::remove_edge(&mut entry, edge);
                } else if is_the_old_csvs && !current.is_empty() {
                    changes.push(edge_kept(Entry::of(&entry), edge, wanted));
                }
            } else if current.is_empty() || is_the_old_csvs {
                edit::set_edge(&mut entry, edge, wanted);
            } else if current != wanted {
                changes.push(edge_kept(Entry::of(&entry), edge, wanted));
            }
        }
        entry
    }
}

fn edge_kept(entry: Entry, edge: Edge, wanted: &Node) -> Finding {
    let wanted = if wanted.is_empty() {
        "nothing".to_owned()
    } else {
        wanted.to_json()
    };
    let cause = format!(
        "the catalog keeps its own `{}` for `{}`, where the bundle says {wanted}",
        edge.key(),
        entry.name(),
    );
    Code::SettingUnused
        .at(edge.in_entry(entry), cause)
        .help("edit it here if the bundle is right")
}
