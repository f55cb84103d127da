//! Describes an edit for `--dry-run`, as the lines that it takes from and adds to an outline.
//!
//! A diff of the files would mostly be base64, which nobody can review and which may hide a secret.

use indexmap::IndexSet;

use crate::finding::printable;
use crate::model::catalog::{Edge, Entry, Subject};
use crate::store::catalog::folder::Catalog;

/// One line for each fact that an edit may change in a package.
pub struct Facts(IndexSet<String>);

impl Facts {
    pub fn of(catalog: &Catalog, package: &str) -> Facts {
        let blobs = catalog.package(package);
        let mut lines = IndexSet::new();
        for declaration in &blobs.declarations {
            let channel = declaration.default_channel();
            lines.insert(format!("package {package}: default channel {channel}"));
        }
        for channel in &blobs.channels {
            for entry in channel.entries() {
                lines.insert(format!("channel {}: {}", channel.name(), describe(entry)));
            }
        }
        // The images of a template name no package.
        for release in catalog.releases() {
            if release.package().is_empty() || release.package() == package {
                lines.insert(format!("bundle {}: {}", release.name(), release.image()));
            }
        }
        for deprecation in blobs.deprecations.iter().flat_map(|it| it.entries()) {
            let subject = match deprecation.subject() {
                Some(Subject::Release(name)) => format!("bundle {name}"),
                Some(Subject::Channel(name)) => format!("channel {name}"),
                Some(Subject::Package) | None => format!("package {package}"),
            };
            lines.insert(format!("deprecated {subject}: {}", deprecation.message()));
        }
        Facts(lines)
    }

    /// The facts that end, each after a `-`, and then the new ones, each after a `+`.
    pub fn changes_to(&self, after: &Facts) -> String {
        let ended = self.0.difference(&after.0).map(|fact| format!("- {fact}"));
        let new = after.0.difference(&self.0).map(|fact| format!("+ {fact}"));
        ended
            .chain(new)
            .map(|line| printable(&line) + "\n")
            .collect()
    }
}

fn describe(entry: Entry) -> String {
    let mut parts = vec![entry.name().to_string()];
    for edge in Edge::ALL {
        let value = edge.in_entry(entry);
        if !value.is_empty() {
            parts.push(format!(
                "{} {}",
                edge.key(),
                value.to_json().replace('"', "")
            ));
        }
    }
    parts.join(", ")
}
