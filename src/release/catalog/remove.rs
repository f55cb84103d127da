//! `catalog remove`: takes a release out of a catalog, or out of some of its channels.

use super::editing::{CatalogEditor, OnStranding};
use super::images;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::select::channel_named;
use crate::model::catalog::{
    Blob, BlobId, Channel, Deprecations, Package, Ranks, Schema, Subject, edit, rewire,
};
use crate::store::catalog::folder::Catalog;
use crate::text::yaml::Node;

#[derive(Debug)]
pub struct Removal<'a> {
    pub package: Option<&'a str>,
    pub release: &'a str,
    /// The channels to remove the release from. If empty, it is removed from all channels.
    pub channels: &'a [String],
    /// The release's bundle image, for a basic template whose images do not name their releases.
    pub image: Option<&'a str>,
}

impl Removal<'_> {
    /// Removes the release, in memory.
    pub fn run(&self, editing: &mut CatalogEditor, report: &mut Report) -> Outcome<()> {
        let package = editing.package_with(self.package, Subject::Release(self.release))?;
        editing.apply(&package, OnStranding::Refuse, report, |catalog| {
            self.apply(catalog, &package)?;
            Ok(Vec::new())
        })
    }

    fn apply(&self, catalog: &mut Catalog, package: &str) -> Result<(), Finding> {
        for blob in self.rewired_channels(&catalog.package(package))? {
            let channel = Channel::of(&blob);
            if channel.entries().is_empty() {
                let name = channel.name().or_empty();
                remove_blob(catalog, &Blob::of(&blob).id());
                remove_deprecation(catalog, package, Subject::Channel(name))?;
            } else {
                catalog.put(blob)?;
            }
        }

        let rest = catalog.package(package);
        if rest.entries().any(|entry| entry.name() == self.release) {
            return Ok(());
        }
        if catalog.is_template() && catalog.release(package, self.release).is_none() {
            images::remove(catalog, self.release, self.image)?;
        }
        remove_blob(catalog, &BlobId::new(Schema::Bundle, package, self.release));
        remove_deprecation(catalog, package, Subject::Release(self.release))
    }

    /// Returns the chosen channels that list the release, with it removed and their edges repaired.
    fn rewired_channels(&self, package: &Package) -> Result<Vec<Node>, Finding> {
        let ranks = Ranks::of(package);
        let mut rewired = Vec::new();
        for channel in self.chosen_channels(package)? {
            let Some(entry) = channel.entry(self.release) else {
                continue;
            };
            if channel.entries().len() == 1 && package.is_default(channel) {
                return Err(last_of_default_channel(channel, self.release));
            }
            rewired.push(rewire::remove(channel, entry, &ranks));
        }
        Ok(rewired)
    }

    fn chosen_channels<'a>(&self, package: &Package<'a>) -> Result<Vec<Channel<'a>>, Finding> {
        if self.channels.is_empty() {
            return Ok(package.channels.clone());
        }
        let names = self.channels.iter();
        names.map(|name| channel_named(package, name)).collect()
    }
}

fn remove_blob(catalog: &mut Catalog, id: &BlobId) {
    catalog.remove(|blob| blob.id() == *id);
}

/// Removes the deprecation of a deleted release or channel, because opm rejects a dangling one.
fn remove_deprecation(
    catalog: &mut Catalog,
    package: &str,
    subject: Subject,
) -> Result<(), Finding> {
    let package = catalog.package(package);
    let Some(&old) = package.deprecations.first() else {
        return Ok(());
    };
    if !package.deprecated().any(|it| it == subject) {
        return Ok(());
    }

    let new = edit::without_deprecation(old, subject);
    if Deprecations::of(&new).entries().is_empty() {
        remove_blob(catalog, &Blob::of(&new).id());
        return Ok(());
    }
    catalog.put(new)
}

fn last_of_default_channel(channel: Channel, release: &str) -> Finding {
    let name = channel.name();
    let cause = format!("`{release}` is the only release of the default channel `{name}`");
    Code::Uneditable
        .at(name, cause)
        .help("add another first, change `defaultChannel`, or delete the package's files")
}
