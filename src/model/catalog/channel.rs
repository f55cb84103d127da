//! Channels: the releases that a subscriber is offered, and which release upgrades from which.

use crate::model::olm::csv::Csv;
use crate::model::view::{List, Text, views};
use crate::text::yaml::Node;

views! {
    /// An `olm.channel` blob.
    Channel {
        name: Text = "name";
        package: Text = "package";
        entries: List<Entry> = "entries";
    }

    /// An item of a channel's `entries`: one release, and the releases that it upgrades from.
    Entry {
        name: Text = "name";
        replaces: Text = "replaces";
        skips: List<Text> = "skips";
        skip_range: Text = "skipRange";
    }
}

impl<'a> Channel<'a> {
    pub fn entry(self, name: &str) -> Option<Entry<'a>> {
        self.entries().iter().find(|entry| entry.name() == name)
    }
}

impl<'a> Entry<'a> {
    /// The names of the releases that this entry replaces or skips.
    pub fn predecessors(self) -> impl Iterator<Item = &'a str> {
        let replaced = self.replaces().non_empty();
        replaced.into_iter().chain(self.skips().strs())
    }

    pub fn follows(self, release: &str) -> bool {
        self.predecessors().any(|name| name == release)
    }
}

/// A kind of upgrade edge: one of the three fields that say what a release upgrades from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Replaces,
    Skips,
    SkipRange,
}

impl Edge {
    pub const ALL: [Edge; 3] = [Edge::Replaces, Edge::Skips, Edge::SkipRange];

    /// The name of this edge's field in a channel entry.
    pub fn key(self) -> &'static str {
        match self {
            Edge::Replaces => "replaces",
            Edge::Skips => "skips",
            Edge::SkipRange => "skipRange",
        }
    }

    pub fn in_entry(self, entry: Entry<'_>) -> &Node {
        &entry.node()[self.key()]
    }

    pub fn in_csv(self, csv: Csv<'_>) -> &Node {
        match self {
            Edge::Replaces => csv.replaces().node(),
            Edge::Skips => csv.skips().node(),
            Edge::SkipRange => csv.skip_range().node(),
        }
    }
}
