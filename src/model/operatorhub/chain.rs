//! A channel as `opm index add` builds it in `replaces-mode`, and the upgrades that OLM v0 offers.
//!
//! The channel's highest release is its head. The channel is what the head reaches through
//! `replaces`, and each release that one of those skips.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::bundle_outline::BundleOutline;
use super::graph::named_predecessors;
use crate::model::olm::range::Range;

#[derive(Debug)]
pub struct ReplacesChain<'a> {
    /// The releases that name the channel, whether the chain reaches them or not.
    members: Vec<&'a BundleOutline>,
    /// The head first, and then the release that each one replaces.
    links: IndexMap<&'a str, Link<'a>>,
    skipped: HashSet<&'a str>,
}

#[derive(Debug)]
struct Link<'a> {
    release: &'a BundleOutline,
    range: Option<Range>,
}

impl<'a> ReplacesChain<'a> {
    pub fn new(channel: &str, releases: &[&'a BundleOutline]) -> ReplacesChain<'a> {
        let by_name: HashMap<_, _> = releases.iter().map(|it| (it.name(), *it)).collect();
        let mut members = releases.to_vec();
        members.retain(|it| it.is_in(channel));
        members.sort_by(|one, other| one.compare(other));

        let mut links = IndexMap::new();
        let mut skipped = HashSet::new();
        let mut next = members.last().copied();
        while let Some(release) = next
            && !links.contains_key(release.name())
        {
            let csv = release.csv();
            let range = csv.skip_range().or_empty().parse().ok();
            links.insert(release.name(), Link { release, range });
            skipped.extend(csv.skips().strs());
            next = by_name.get(csv.replaces().or_empty()).copied();
        }
        ReplacesChain {
            members,
            links,
            skipped,
        }
    }

    pub fn head(&self) -> Option<&'a BundleOutline> {
        self.members.last().copied()
    }

    /// Whether opm keeps the release in the channel. An `olm.skipRange` does not keep one.
    pub fn keeps(&self, release: &BundleOutline) -> bool {
        self.links.contains_key(release.name()) || self.skipped.contains(release.name())
    }

    /// The releases, apart from the head, on which a cluster gets no upgrade.
    pub fn dead_ends(&self) -> Vec<&'a BundleOutline> {
        let mut named = HashSet::new();
        let mut ranged = Vec::new();
        // OLM v0 never upgrades to a release that another one skips.
        for link in self
            .links
            .values()
            .filter(|it| !self.skipped.contains(it.release.name()))
        {
            named.extend(named_predecessors(link.release).map(|it| it.or_empty()));
            ranged.extend(link.range.is_some().then_some(link));
        }

        let below_head = self.members.iter().rev().skip(1).rev();
        let mut ends: Vec<_> = below_head.copied().collect();
        ends.retain(|it| !named.contains(it.name()));
        ends.retain(|it| !ranged.iter().any(|link| link.follows(it)));
        ends
    }

    /// Whether the chain has a release named `successor` that upgrades from `release`.
    pub fn leads(&self, release: &BundleOutline, successor: &str) -> bool {
        self.links
            .get(successor)
            .is_some_and(|it| it.follows(release))
    }
}

impl Link<'_> {
    fn follows(&self, other: &BundleOutline) -> bool {
        let name = other.name();
        let is_named = named_predecessors(self.release).any(|it| it == name);
        let mut ranges = self.range.iter().zip(other.csv().version());
        let is_in_range = ranges.any(|(range, version)| range.contains(&version));
        self.release.name() != name && (is_named || is_in_range)
    }
}
