//! The successor of a release: the one to which OLM moves a cluster next.
//!
//! Both OLMs choose among the entries that replace the installed release, skip it, or have its
//! version in their `skipRange`. They differ in what they offer, and in what order.
//!
//! OLM v0 takes the successor nearest the head along `replaces`, and never one that is skipped.
//! OLM v1 takes the highest of the successors and the installed release, deprecated ones last.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use semver::Version;

use super::{Channel, Entry, Graph, Package, Ranks};
use crate::model::olm::OlmVersion;
use crate::model::olm::range::Range;

/// What a cluster runs. The catalog need not have it any more.
#[derive(Clone, Debug)]
pub struct Installed<'a> {
    pub name: &'a str,
    /// Without it, no `skipRange` applies.
    pub version: Option<Version>,
}

impl<'a> Installed<'a> {
    pub fn named(name: &'a str, ranks: &Ranks) -> Installed<'a> {
        let version = ranks.get(name).map(|rank| rank.version);
        Installed { name, version }
    }
}

/// What one OLM makes of the channels that a cluster follows.
#[derive(Debug)]
pub struct Successors<'a> {
    olm: OlmVersion,
    /// The most wanted comes first. The other fields hold indexes into it.
    offers: Vec<Installed<'a>>,
    by_name: HashMap<&'a str, usize>,
    /// The first offer that replaces or skips each name.
    by_predecessor: HashMap<&'a str, usize>,
    ranges: Vec<(usize, Range)>,
}

impl<'a> Successors<'a> {
    /// OLM v0 follows one channel, and OLM v1 any number.
    pub fn new(
        olm: OlmVersion,
        package: &Package<'a>,
        channels: &[Channel<'a>],
        ranks: &Ranks,
    ) -> Self {
        let entries = match olm {
            OlmVersion::V0 => offers_of_v0(channels),
            OlmVersion::V1 => offers_of_v1(package, channels, ranks),
        };
        let mut successors = Successors {
            olm,
            offers: Vec::new(),
            by_name: HashMap::new(),
            by_predecessor: HashMap::new(),
            ranges: Vec::new(),
        };
        for entry in entries {
            successors.offer(entry, ranks);
        }
        successors
    }

    fn offer(&mut self, entry: Entry<'a>, ranks: &Ranks) {
        let index = self.offers.len();
        let name = entry.name().or_empty();
        self.offers.push(Installed::named(name, ranks));
        self.by_name.entry(name).or_insert(index);
        for predecessor in entry.predecessors() {
            self.by_predecessor.entry(predecessor).or_insert(index);
        }
        if let Ok(range) = entry.skip_range().or_empty().parse() {
            self.ranges.push((index, range));
        }
    }

    /// `None` if the cluster stays where it is.
    pub fn of(&self, installed: &Installed) -> Option<&Installed<'a>> {
        let by_name = self.by_predecessor.get(installed.name).copied();
        let by_range = self.first_to_cover(installed);
        let best = by_name.into_iter().chain(by_range).min()?;

        let own = self.by_name.get(installed.name);
        let stays = match self.olm {
            OlmVersion::V0 => own == Some(&best),
            OlmVersion::V1 => own.is_some_and(|&own| own <= best),
        };
        if stays { None } else { self.offers.get(best) }
    }

    fn first_to_cover(&self, installed: &Installed) -> Option<usize> {
        let version = installed.version.as_ref()?;
        let mut ranges = self.ranges.iter();
        let (index, _) = ranges.find(|(_, range)| range.contains(version))?;
        Some(*index)
    }

    /// The releases that a cluster steps through, until it stays or would come back to one.
    pub fn path(&self, installed: &Installed) -> Vec<&'a str> {
        let mut steps = IndexSet::new();
        let mut next = self.of(installed);
        while let Some(step) = next
            && step.name != installed.name
            && steps.insert(step.name)
        {
            next = self.of(step);
        }
        steps.into_iter().collect()
    }
}

fn offers_of_v0<'a>(channels: &[Channel<'a>]) -> Vec<Entry<'a>> {
    let graphs = channels.iter().map(|&channel| Graph::of(channel));
    graphs.flat_map(|graph| graph.main_line()).collect()
}

fn offers_of_v1<'a>(package: &Package, channels: &[Channel<'a>], ranks: &Ranks) -> Vec<Entry<'a>> {
    let deprecated: HashSet<_> = package.deprecated_releases().collect();
    let mut entries: Vec<_> = channels.iter().flat_map(|it| it.entries()).collect();
    entries.sort_by_cached_key(|entry| {
        let name = entry.name().or_empty();
        (deprecated.contains(name), Reverse(ranks.get(name)))
    });
    entries
}
