//! Adds the upgrade edges that let a cluster switch channels, once a release has been added.
//!
//! OLM v0 looks for an upgrade only in the subscribed channel. So a cluster can switch to a channel
//! only if an entry there names the release that the cluster runs, although it is not listed there.

use indexmap::IndexSet;

use super::edit::{set_edge, with_entry};
use super::rewire::add_skips;
use super::successor::{Installed, Successors};
use super::{Channel, Edge, Entry, Graph, Package, Ranks};
use crate::model::olm::OlmVersion;
use crate::text::yaml::Node;

/// A channel in which the entry `heir` now upgrades from releases of other channels.
#[derive(Debug)]
pub struct Bridge {
    pub channel: Node,
    pub heir: String,
    pub from: Vec<String>,
}

/// A release that has just been added to some of its package's channels.
pub struct NewRelease<'a> {
    pub name: &'a str,
    pub package: &'a Package<'a>,
    pub ranks: &'a Ranks,
}

impl<'a> NewRelease<'a> {
    /// Lets older releases of other channels reach this release in `channel`, which lists it.
    pub fn way_in(&self, channel: Channel<'a>) -> Option<Bridge> {
        let own = channel.entry(self.name)?;
        let opens_channel = channel.entries().len() == 1;
        let upgrades = self.upgrades_in(channel);
        let lacks_upgrade = |name: &&str| channel.entry(name).is_none() && !upgrades(name);

        let mut entry = Node::from(own);
        let mut from = IndexSet::new();
        if opens_channel
            && own.replaces().is_empty()
            && let Some(previous) = self.previous().filter(lacks_upgrade)
        {
            set_edge(&mut entry, Edge::Replaces, previous);
            from.insert(previous);
        }

        let replaced = Entry::of(&entry).replaces().or_empty();
        let is_between = |name: &&str| self.ranks.is_older(replaced, name);
        let mut sources: Vec<_> = self.older_releases().filter(is_between).collect();
        if opens_channel {
            sources.extend(self.ends_of_previous_minor());
        }
        from.extend(sources.into_iter().filter(lacks_upgrade));
        add_skips(&mut entry, from.iter().copied());

        (!from.is_empty()).then(|| Bridge {
            channel: with_entry(channel, entry),
            heir: self.name.to_owned(),
            from: from.into_iter().map(str::to_owned).collect(),
        })
    }

    /// Lets this release reach a newer one in `channel`, which does not list it. A channel that the
    /// replaced release could not reach is left alone, unless it is the default channel.
    pub fn way_out(&self, channel: Channel<'a>) -> Option<Bridge> {
        let heir = self.missing_heir(channel)?;
        let heir_name = heir.name().or_empty();
        let was_reachable = self.replaced().any(self.upgrades_in(channel));
        let is_expected = self.package.is_default(channel) && self.shares_major(heir_name);
        if !was_reachable && !is_expected {
            return None;
        }

        let mut entry = Node::from(heir);
        add_skips(&mut entry, [self.name]);
        Some(Bridge {
            channel: with_entry(channel, entry),
            heir: heir_name.to_owned(),
            from: vec![self.name.to_owned()],
        })
    }

    /// Whether `channel` has newer releases, and this release can upgrade to none of them.
    pub fn is_cut_off_from(&self, channel: Channel<'a>) -> bool {
        self.missing_heir(channel).is_some()
    }

    /// Whether `channel` starts with this release, and no older release can upgrade to it there.
    pub fn is_unreachable_in(&self, channel: Channel<'a>) -> bool {
        let mut older = self.older_releases().peekable();
        channel.entries().len() == 1
            && older.peek().is_some()
            && !older.any(self.upgrades_in(channel))
    }

    /// The oldest installable entry above this release, if the channel has no upgrade from it.
    fn missing_heir(&self, channel: Channel<'a>) -> Option<Entry<'a>> {
        if channel.entry(self.name).is_some() || self.upgrades_in(channel)(self.name) {
            return None;
        }
        let is_newer = |it: &Entry| self.ranks.is_older(self.name, it.name().or_empty());
        let line = Graph::of(channel).installable();
        line.into_iter().take_while(is_newer).last()
    }

    /// The release that a new channel continues from. Across major versions it must be one that
    /// this release replaces elsewhere, as an author may offer no such upgrade on purpose.
    fn previous(&self) -> Option<&'a str> {
        let rank = |name: &&str| self.ranks.get(name);
        let in_major = self.older_releases().filter(|it| self.shares_major(it));
        let replaced = self.replaced().max_by_key(rank);
        replaced.or_else(|| in_major.max_by_key(rank))
    }

    /// The heads of the channels that end in the minor version before this release's.
    fn ends_of_previous_minor(&self) -> Vec<&'a str> {
        let minor_of = |name: &str| self.ranks.get(name).map(|rank| rank.version.minor);
        let in_major = self.older_releases().filter(|it| self.shares_major(it));
        let minors = in_major.map(minor_of);
        let Some(previous) = minors.filter(|it| *it < minor_of(self.name)).max() else {
            return Vec::new();
        };

        let channels = self.package.channels.iter();
        let heads = channels.filter_map(|&channel| Graph::of(channel).head());
        let mut names: Vec<_> = heads.map(|head| head.name().or_empty()).collect();
        names.retain(|name| self.shares_major(name) && minor_of(name) == previous);
        names
    }

    /// The releases that this one replaces, in any channel.
    fn replaced(&self) -> impl Iterator<Item = &'a str> {
        let own = self.package.entries().filter(|it| it.name() == self.name);
        own.filter_map(|entry| entry.replaces().non_empty())
    }

    fn older_releases(&self) -> impl Iterator<Item = &'a str> {
        let entries = self.package.entries();
        let names: IndexSet<_> = entries.map(|it| it.name().or_empty()).collect();
        let names = names.into_iter();
        names.filter(|name| self.ranks.is_older(name, self.name))
    }

    fn shares_major(&self, other: &str) -> bool {
        let major = |name| self.ranks.get(name).map(|rank| rank.version.major);
        major(self.name) == major(other)
    }

    /// Returns a test of whether OLM v0 finds an upgrade in `channel` from a release of that name.
    fn upgrades_in(&self, channel: Channel<'a>) -> impl Fn(&str) -> bool {
        let successors = Successors::new(OlmVersion::V0, self.package, &[channel], self.ranks);
        move |name| successors.of(&Installed::named(name, self.ranks)).is_some()
    }
}
