//! `catalog promote`: adds a release that is already in the catalog to more channels.

use super::editing::{CatalogEditor, OnStranding, with_new_entry};
use crate::finding::{Finding, Outcome, Report};
use crate::model::catalog::{Channel, Entry, Package, Ranks, Subject, edit, rewire};
use crate::store::catalog::folder::Catalog;
use crate::text::yaml::Node;

#[derive(Debug)]
pub struct Promotion<'a> {
    pub package: Option<&'a str>,
    pub release: &'a str,
    pub channels: &'a [String],
}

impl Promotion<'_> {
    /// Adds the release to the channels, in memory.
    pub fn run(&self, editing: &mut CatalogEditor, report: &mut Report) -> Outcome<()> {
        let package = editing.package_with(self.package, Subject::Release(self.release))?;
        editing.apply(&package, OnStranding::Warn, report, |catalog| {
            self.apply(catalog, &package)
        })
    }

    fn apply(&self, catalog: &mut Catalog, package: &str) -> Result<Vec<Finding>, Finding> {
        let source = self.present_entry(&catalog.package(package));
        let ranks = Ranks::of(&catalog.package(package));

        let mut choices = Vec::new();
        for name in self.channels {
            let empty = edit::new_channel(package, name);
            let stored = catalog.channel(package, name);
            let channel = stored.unwrap_or(Channel::of(&empty));
            if channel.entry(self.release).is_none() {
                let entry = rewire::carried_over(Entry::of(&source), channel);
                catalog.put(with_new_entry(channel, entry, &ranks, &mut choices))?;
            }
        }
        Ok(choices)
    }

    /// Returns the release's entry in the first channel that lists it, or else a new entry.
    fn present_entry(&self, package: &Package) -> Node {
        match package.entries().find(|it| it.name() == self.release) {
            Some(entry) => entry.into(),
            None => edit::new_entry(self.release),
        }
    }
}
