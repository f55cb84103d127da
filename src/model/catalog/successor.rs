//! Computes a release's successor: the release to which OLM upgrades a cluster next.
//!
//! The candidates are the channel entries that replace the installed release, skip it, or have its
//! version in their `skipRange`. The two OLM versions choose among them differently.
//!
//! OLM v0 takes the candidate nearest the head along `replaces`, and never one that is skipped. OLM
//! v1 takes the highest of the candidates and the installed release, deprecated ones last.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use semver::Version;

use super::{Channel, Entry, Graph, Package, Ranks};
use crate::model::olm::OlmVersion;
use crate::model::olm::range::Range;

/// The release that is installed in a cluster. It may have been removed from the catalog.
#[derive(Clone, Debug)]
pub struct Installed<'a> {
    pub name: &'a str,
    /// The release's version. If it is unknown, no `skipRange` matches the release.
    pub version: Option<Version>,
}

impl<'a> Installed<'a> {
    pub fn named(name: &'a str, ranks: &Ranks) -> Installed<'a> {
        let version = ranks.get(name).map(|rank| rank.version);
        Installed { name, version }
    }
}

/// The upgrades that one OLM version offers in the channels that a cluster subscribes to.
#[derive(Debug)]
pub struct Successors<'a> {
    olm: OlmVersion,
    /// The releases on offer, in OLM's order of preference. The other fields index into this list.
    offers: Vec<Installed<'a>>,
    by_name: HashMap<&'a str, usize>,
    /// For each release name, the index of the first offer that replaces or skips that release.
    by_predecessor: HashMap<&'a str, usize>,
    ranges: Vec<(usize, Range)>,
}

impl<'a> Successors<'a> {
    /// Indexes the upgrades in `channels`. Pass one channel for OLM v0, and any number for OLM v1.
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

    /// The release that OLM upgrades `installed` to, or `None` if there is no upgrade.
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

    /// The releases that a cluster upgrades through from `installed`, up to the last or to a cycle.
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
    graphs.flat_map(|graph| graph.installable()).collect()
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
