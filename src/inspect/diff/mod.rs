//! What a release changes, in an author's terms.

mod crds;
mod deployments;
mod essence;
pub mod format;
mod permissions;
mod release;
mod schema;
mod webhooks;

use indexmap::IndexMap;
use serde::Serialize;

use crate::finding::{Finding, count, say};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;

type Comparison = fn(&Bundle, &Bundle, &mut Changes);

const COMPARISONS: &[Comparison] = &[
    crds::compare,
    deployments::compare,
    permissions::compare,
    webhooks::compare,
    release::install_modes,
    release::related_images,
    release::listing,
    release::manifests,
    // Last, because it asks whether anything else changed.
    release::succession,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// An upgrade would fail, or lose data.
    Breaking,
    Review,
    Info,
}

/// The kind of a change, as `docs/upgrades.md` names it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    BoundTightened,
    CrdAdded,
    CrdChanged,
    CrdRemoved,
    DefaultChanged,
    DeploymentAdded,
    DeploymentChanged,
    DeploymentRemoved,
    EnumTightened,
    FieldRemoved,
    FieldRequired,
    FieldRetyped,
    ImageChanged,
    ImageRemoved,
    InstallModeAdded,
    InstallModeDropped,
    KindChanged,
    ListingChanged,
    ManifestChanged,
    OldNotReached,
    PackageChanged,
    PatternTightened,
    PermissionGained,
    PermissionLost,
    PodsRestart,
    SchemaChanged,
    SchemaWidened,
    ScopeChanged,
    SelectorChanged,
    StorageChanged,
    SubresourceRemoved,
    VersionAdded,
    VersionNotRaised,
    VersionRaised,
    VersionRemoved,
    WebhookAdded,
    WebhookChanged,
    WebhookRemoved,
    WebhookStricter,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub level: Level,
    pub rule: Rule,
    pub subject: String,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Changes(Vec<Change>);

#[derive(Debug, Serialize)]
pub struct Diff {
    pub old: String,
    pub new: String,
    pub breaking: usize,
    pub changes: Vec<Change>,
}

pub fn diff(old: &Bundle, new: &Bundle) -> Diff {
    let mut changes = Changes::default();
    COMPARISONS
        .iter()
        .for_each(|compare| compare(old, new, &mut changes));
    let Changes(mut changes) = changes;
    changes.sort_by_key(|change| change.level);
    let breaking = changes
        .iter()
        .filter(|change| change.level == Level::Breaking)
        .count();
    Diff {
        old: old.csv.name().to_owned(),
        new: new.csv.name().to_owned(),
        breaking,
        changes,
    }
}

impl Diff {
    pub fn verdict(&self) -> Option<Finding> {
        (self.breaking > 0)
            .then(|| say::upgrade_breaks(Pos::NONE, count(self.breaking, "change"), &self.old))
    }
}

impl Changes {
    fn add(&mut self, level: Level, rule: Rule, subject: &str, text: impl Into<String>) {
        self.0.push(Change {
            level,
            rule,
            subject: subject.to_owned(),
            text: text.into(),
        });
    }
}

/// Each key of either side, with what each side has for it.
fn paired<K: std::hash::Hash + Ord, T>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, (Option<T>, Option<T>)> {
    let mut pairs: IndexMap<K, (Option<T>, Option<T>)> = IndexMap::new();
    for item in old {
        let pair = pairs.entry(key(&item)).or_default();
        pair.0 = Some(item);
    }
    for item in new {
        let pair = pairs.entry(key(&item)).or_default();
        pair.1 = Some(item);
    }
    pairs.sort_keys();
    pairs
}
