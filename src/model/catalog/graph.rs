//! A channel's upgrade graph as opm validates it: from `replaces` and `skips`, without `skipRange`.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::{Channel, Entry};
use crate::model::view::{List, Text};

#[derive(Debug)]
pub struct Graph<'a> {
    entries: List<'a, Entry<'a>>,
    by_name: HashMap<Text<'a>, Entry<'a>>,
    replaced: HashSet<Text<'a>>,
    skipped: HashSet<Text<'a>>,
}

/// The entries that are reached by following `replaces` from a channel's head.
#[derive(Debug)]
pub struct Chain<'a> {
    /// The names of the entries, starting with the head.
    names: IndexSet<Text<'a>>,
    /// If the chain ends in a cycle, the index in `names` of the entry that the last one replaces.
    cycle_start: Option<usize>,
}

impl<'a> Graph<'a> {
    pub fn of(channel: Channel<'a>) -> Graph<'a> {
        let mut graph = Graph {
            entries: channel.entries(),
            by_name: HashMap::new(),
            replaced: HashSet::new(),
            skipped: HashSet::new(),
        };
        for entry in channel.entries() {
            graph.by_name.insert(entry.name(), entry);
            graph.skipped.extend(entry.skips());
            if entry.replaces().get().is_some() {
                graph.replaced.insert(entry.replaces());
            }
        }
        graph
    }

    pub fn contains(&self, name: Text<'a>) -> bool {
        self.by_name.contains_key(&name)
    }

    /// The entries that no other entry replaces or skips. A valid channel has exactly one.
    pub fn heads(&self) -> Vec<Entry<'a>> {
        let is_head = |entry: &Entry<'a>| {
            let name = entry.name();
            !self.replaced.contains(&name) && !self.skipped.contains(&name)
        };
        self.entries.iter().filter(is_head).collect()
    }

    /// The channel's head, or `None` if the channel has no head or several.
    pub fn head(&self) -> Option<Entry<'a>> {
        match self.heads()[..] {
            [head] => Some(head),
            _ => None,
        }
    }

    /// Follows `replaces` from `head`, and stops before a release that is skipped or missing.
    pub fn replaces_chain(&self, head: Entry<'a>) -> Chain<'a> {
        let mut chain = Chain {
            names: IndexSet::from([head.name()]),
            cycle_start: None,
        };
        let mut next = head.replaces();
        while let Some(entry) = self.by_name.get(&next)
            && !self.skipped.contains(&next)
        {
            let (index, is_new) = chain.names.insert_full(next);
            if !is_new {
                chain.cycle_start = Some(index);
                break;
            }
            next = entry.replaces();
        }
        chain
    }

    /// Returns `first` and every entry reached from it through `replaces`, even skipped ones.
    pub fn line_from(&self, first: Entry<'a>) -> Vec<Entry<'a>> {
        let mut line = Vec::new();
        let mut seen = HashSet::new();
        let mut next = Some(first);
        while let Some(entry) = next
            && seen.insert(entry.name())
        {
            line.push(entry);
            next = self.by_name.get(&entry.replaces()).copied();
        }
        line
    }

    /// The entries that OLM v0 can install, head first. Empty unless there is exactly one head.
    pub fn installable(&self) -> Vec<Entry<'a>> {
        let Some(head) = self.head() else {
            return Vec::new();
        };
        let mut line = self.line_from(head);
        line.retain(|entry| !self.skipped.contains(&entry.name()));
        line
    }

    /// The names of the entries that have no upgrade path: neither on `chain` nor skipped.
    pub fn stranded(&self, chain: &Chain<'a>) -> Vec<Text<'a>> {
        let names = self.entries.iter().map(Entry::name);
        names
            .filter(|name| !chain.names.contains(name) && !self.skipped.contains(name))
            .collect()
    }
}

impl<'a> Chain<'a> {
    /// The names of the entries that form a cycle at the end of this chain, if there is one.
    pub fn cycle(&self) -> Option<Vec<Text<'a>>> {
        let start = self.cycle_start?;
        Some(self.names[start..].iter().copied().collect())
    }
}
