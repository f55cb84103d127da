//! Substitutes templates, in which a rebuilt bundle takes the place of a release in every channel.

use std::collections::HashSet;

use semver::{BuildMetadata, Prerelease, Version};

use super::no_version;
use crate::finding::{Code, Finding};
use crate::model::catalog::{Blob, BundleBlob, Channel, Entry, Schema};
use crate::model::kube::fields::misfit::missing_field;
use crate::model::view::{List, Text, views};
use crate::text::yaml::{Node, map};

views! {
    SubstitutesTemplate in "template.SubstitutesTemplate" {
        substitutions: List<Substitution> = "substitutions";
    }

    Substitution in "template.Substitution" {
        /// The image of the rebuilt bundle.
        image: Text = "name";
        /// The name of the release that the rebuilt bundle takes the place of.
        base: Text = "base";
    }
}

impl<'a> SubstitutesTemplate<'a> {
    /// Returns the rebuilds' images. Validates the substitutions first, to fail before any pull.
    pub fn images(self) -> Result<Vec<Text<'a>>, Finding> {
        let mut seen = HashSet::new();
        for substitution in self.substitutions() {
            for (key, value) in [
                ("name", substitution.image()),
                ("base", substitution.base()),
            ] {
                if value.is_empty() {
                    return Err(missing_field(value, "this substitution", key));
                }
                if !seen.insert((key, value)) {
                    return Err(repeated(key, value));
                }
            }
        }
        Ok(self
            .substitutions()
            .iter()
            .map(Substitution::image)
            .collect())
    }
}

impl Substitution<'_> {
    /// Fails unless `rebuild` is newer than its base release, which is looked up in `releases`.
    pub fn check_is_newer<'a>(
        self,
        rebuild: BundleBlob,
        mut releases: impl Iterator<Item = BundleBlob<'a>>,
    ) -> Result<(), Finding> {
        let base = releases.find(|it| it.name() == self.base().or_empty());
        let base = base.ok_or_else(|| unknown_base(self.base()))?;
        let base_rank = Rank::of(base).ok_or_else(|| no_version(self.base(), base))?;
        let rank = Rank::of(rebuild).ok_or_else(|| no_version(self.image(), rebuild))?;
        if rank <= base_rank {
            return Err(not_newer(self.base(), rebuild));
        }
        Ok(())
    }

    /// In a channel blob, moves all edges from and to the base release over to `rebuild`.
    pub fn apply(self, rebuild: BundleBlob, blob: &mut Node) {
        if Blob::of(blob).schema() != Some(Schema::Channel) {
            return;
        }
        let base = self.base().or_empty();
        let name = rebuild.name().node();

        let mut entries = Vec::new();
        let mut added = None;
        for entry in Channel::of(blob).entries() {
            if entry.name() == base {
                entries.push(map! { "name": entry.name() }.placed(entry.pos()));
                let mut heir = Node::from(entry);
                heir.set("name", name);
                heir.set("skips", skips_with(entry.skips().strs(), base));
                added = Some(heir);
            } else {
                entries.push(redirected(entry, base, name.str()));
            }
        }
        entries.extend(added);
        blob.set("entries", entries);
    }
}

fn redirected(entry: Entry, base: &str, rebuild: &str) -> Node {
    let mut node = Node::from(entry);
    if entry.replaces() == base {
        node.set("replaces", rebuild);
        node.set("skips", skips_with(entry.skips().strs(), base));
    } else if entry.skips().contains(base) {
        let others = entry.skips().strs().filter(|it| *it != base);
        node.set("skips", skips_with(others, rebuild));
    }
    node
}

fn skips_with<'a>(skips: impl Iterator<Item = &'a str>, last: &'a str) -> Vec<&'a str> {
    skips.chain([last]).collect()
}

/// A sort key that orders releases by version, and then by rebuild number.
#[derive(PartialEq, PartialOrd)]
struct Rank {
    version: Version,
    /// The rebuild number, or `None` for a version's first build.
    rebuild: Option<Prerelease>,
}

impl Rank {
    fn of(release: BundleBlob) -> Option<Rank> {
        let mut version = release.version()?;
        let build = std::mem::replace(&mut version.build, BuildMetadata::EMPTY);
        let rebuild = match release.identity()?.release().non_empty() {
            Some(stated) => Some(stated.parse().ok()?),
            None if !build.is_empty() && release.is_annotated_as_rebuild() => {
                Some(build.as_str().parse().ok()?)
            }
            None => None,
        };
        Some(Rank { version, rebuild })
    }
}

fn repeated(key: &str, value: Text) -> Finding {
    let cause = format!("`{value}` is the `{key}` of an earlier substitution too");
    Code::CatalogInvalid
        .at(value, cause)
        .help("remove one, or make the earlier rebuild the `base` of the later")
}

fn unknown_base(base: Text) -> Finding {
    let cause = format!("the template has no bundle `{base}`");
    Code::CatalogInvalid
        .at(base, cause)
        .help("give the name of an `olm.bundle` under `entries`")
}

fn not_newer(base: Text, rebuild: BundleBlob) -> Finding {
    let cause = format!(
        "`{}` cannot take the place of `{base}`, since it is not newer",
        rebuild.name()
    );
    Code::CatalogInvalid
        .at(base, cause)
        .help("give the rebuild a higher `spec.version` or `spec.release`")
}
