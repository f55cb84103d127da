//! What a catalog offers to clusters, and what replacing it with another catalog would undo.

use std::collections::{BTreeSet, HashSet};

use crate::model::catalog::{Package, Packages, Subject};

/// The releases, channels and deprecations of a catalog.
#[derive(Default)]
pub struct Offer {
    entries: BTreeSet<EntryId>,
    /// The names in each channel's `skips`, which is where `catalog remove` leaves a release.
    skipped: HashSet<EntryId>,
    deprecated: BTreeSet<(String, Deprecated)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct EntryId {
    package: String,
    channel: String,
    release: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Deprecated {
    Package,
    Channel(String),
    Release(String),
}

/// What a published catalog has, and its replacement would undo.
#[derive(Default)]
pub struct Undone<'a> {
    pub lost_releases: BTreeSet<&'a str>,
    /// The channels that would lose a release that stays in the catalog.
    pub shortened_channels: BTreeSet<&'a str>,
    /// The packages, channels and releases that would no longer be deprecated.
    pub undeprecated: BTreeSet<&'a str>,
    /// The releases that have been withdrawn, and would be back.
    pub revived_releases: BTreeSet<&'a str>,
}

impl Offer {
    pub fn of(packages: &Packages) -> Offer {
        let mut offer = Offer::default();
        for package in packages.values() {
            offer.add(package);
        }
        offer
    }

    fn add(&mut self, package: &Package) {
        for channel in &package.channels {
            let id = |release: &str| EntryId {
                package: package.name.to_owned(),
                channel: channel.name().to_string(),
                release: release.to_owned(),
            };
            for entry in channel.entries() {
                self.entries.insert(id(entry.name().or_empty()));
                self.skipped.extend(entry.skips().strs().map(id));
            }
        }
        for subject in package.deprecated() {
            let subject = match subject {
                Subject::Package => Deprecated::Package,
                Subject::Channel(name) => Deprecated::Channel(name.to_owned()),
                Subject::Release(name) => Deprecated::Release(name.to_owned()),
            };
            self.deprecated.insert((package.name.to_owned(), subject));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Compares this published offer with a checkout's, as it was `before` this run and is `after`.
    pub fn undone_by<'a>(&'a self, before: &'a Offer, after: &'a Offer) -> Undone<'a> {
        let mut undone = Undone::default();
        let listed = releases(&after.entries);
        let skipped = releases(&after.skipped);
        for entry in self.entries.difference(&after.entries) {
            if listed.contains(&entry.release_id()) {
                if !after.skipped.contains(entry) {
                    undone.shortened_channels.insert(&entry.channel);
                }
            } else if !skipped.contains(&entry.release_id()) {
                undone.lost_releases.insert(&entry.release);
            }
        }

        for (package, subject) in self.deprecated.difference(&after.deprecated) {
            let mut own_entries = after.entries.iter().filter(|it| it.package == *package);
            let (name, remains) = match subject {
                Deprecated::Package => (package, own_entries.next().is_some()),
                Deprecated::Channel(name) => (name, own_entries.any(|it| it.channel == *name)),
                Deprecated::Release(name) => (name, own_entries.any(|it| it.release == *name)),
            };
            if remains {
                undone.undeprecated.insert(name);
            }
        }

        // A release that this run adds is new, even if a published one skips it in advance.
        let withdrawn = &releases(&self.skipped) - &releases(&self.entries);
        let revived = &withdrawn & &releases(&before.entries);
        undone.revived_releases = revived.into_iter().map(|(_, name)| name).collect();
        undone
    }
}

impl EntryId {
    fn release_id(&self) -> (&str, &str) {
        (&self.package, &self.release)
    }
}

/// The package and name of each release, whatever its channel.
fn releases<'a>(entries: impl IntoIterator<Item = &'a EntryId>) -> HashSet<(&'a str, &'a str)> {
    entries.into_iter().map(EntryId::release_id).collect()
}
