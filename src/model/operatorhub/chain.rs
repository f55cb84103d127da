//! A channel as `opm index add` builds it in `replaces-mode`, and the upgrades that OLM v0 offers.
//!
//! The channel's highest release is its head. The channel is what the head reaches through
//! `replaces`, and each release that one of those skips.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::bundle_outline::BundleOutline;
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
        let below_head = self.members.iter().rev().skip(1).rev();
        let mut ends: Vec<_> = below_head.copied().collect();
        // OLM v0 never upgrades to a release that another one skips.
        ends.retain(|it| self.successors(it).all(|next| self.skipped.contains(next)));
        ends
    }

    /// The names of the releases in the chain that upgrade from `release`, even skipped ones.
    pub fn successors(&self, release: &BundleOutline) -> impl Iterator<Item = &'a str> {
        let name = release.name();
        let version = release.csv().version();
        let follows = move |link: &&Link| {
            let csv = link.release.csv();
            let mut ranges = link.range.iter().zip(&version);
            let is_in_range = ranges.any(|(range, version)| range.contains(version));
            csv.name() != name
                && (csv.replaces() == name || csv.skips().contains(name) || is_in_range)
        };
        self.links
            .values()
            .filter(follows)
            .map(|it| it.release.name())
    }
}
