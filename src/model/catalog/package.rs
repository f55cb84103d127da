//! Groups a catalog's blobs by package. A package holds all the releases of one operator.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::{Blob, BundleBlob, Channel, Deprecations, Entry, Schema, Subject};
use crate::model::olm::listing::Icon;
use crate::model::view::{Text, views};
use crate::text::yaml::Node;

views! {
    /// An `olm.package` blob.
    Declaration {
        name: Text = "name";
        default_channel: Text = "defaultChannel";
        description: Text = "description";
        icon: Icon = "icon";
    }
}

/// The blobs of one package, in the catalog's order. The package may be invalid.
#[derive(Debug, Default)]
pub struct Package<'a> {
    pub name: &'a str,
    /// The package's `olm.package` blobs. A valid catalog has exactly one.
    pub declarations: Vec<Declaration<'a>>,
    pub channels: Vec<Channel<'a>>,
    pub releases: Vec<BundleBlob<'a>>,
    pub deprecations: Vec<Deprecations<'a>>,
}

pub type Packages<'a> = IndexMap<&'a str, Package<'a>>;

/// Groups blobs by package name, leaving out blobs with an unknown schema.
pub fn group_by_package<'a>(blobs: impl Iterator<Item = Blob<'a>>) -> Packages<'a> {
    let mut packages = Packages::new();
    for blob in blobs {
        let Some(schema) = blob.schema() else {
            continue;
        };
        let name = blob.package().or_empty();
        let package = packages.entry(name).or_insert_with(|| Package {
            name,
            ..Package::default()
        });

        let node = blob.node();
        match schema {
            Schema::Package => package.declarations.push(Declaration::of(node)),
            Schema::Channel => package.channels.push(Channel::of(node)),
            Schema::Bundle => package.releases.push(BundleBlob::of(node)),
            Schema::Deprecations => package.deprecations.push(Deprecations::of(node)),
        }
    }
    packages
}

impl<'a> Package<'a> {
    pub fn blobs(&self) -> Vec<&'a Node> {
        let mut blobs = Vec::new();
        blobs.extend(self.declarations.iter().map(|it| it.node()));
        blobs.extend(self.channels.iter().map(|it| it.node()));
        blobs.extend(self.releases.iter().map(|it| it.node()));
        blobs.extend(self.deprecations.iter().map(|it| it.node()));
        blobs
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.channels.iter().flat_map(|channel| channel.entries())
    }

    pub fn channel_names(&self) -> HashSet<Text<'a>> {
        self.channels.iter().map(|it| it.name()).collect()
    }

    pub fn release_names(&self) -> HashSet<Text<'a>> {
        self.releases.iter().map(|it| it.name()).collect()
    }

    pub fn channel(&self, name: &str) -> Option<Channel<'a>> {
        self.channels.iter().copied().find(|it| it.name() == name)
    }

    pub fn deprecated(&self) -> impl Iterator<Item = Subject<'a>> {
        let all = self.deprecations.iter().flat_map(|it| it.entries());
        all.filter_map(|deprecation| deprecation.subject())
    }

    pub fn deprecated_releases(&self) -> impl Iterator<Item = &'a str> {
        self.deprecated().filter_map(|subject| match subject {
            Subject::Release(name) => Some(name),
            Subject::Package | Subject::Channel(_) => None,
        })
    }

    /// Whether a bundle blob or a channel entry has this name. A template may have only the entry.
    pub fn has_release(&self, name: &str) -> bool {
        self.entries().any(|entry| entry.name() == name) || self.release_names().contains(name)
    }

    pub fn is_default(&self, channel: Channel) -> bool {
        // Compare nodes, not strings, since YAML reads an unquoted name like `4.9` as a number.
        let name = channel.name().node();
        let mut declarations = self.declarations.iter();
        declarations.any(|it| it.default_channel().node() == name)
    }
}
