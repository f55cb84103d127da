//! What a release changes, in an author's terms.

mod crds;
mod deployments;
mod essence;
pub mod format;
mod keywords;
mod manifests;
mod pair;
mod permissions;
mod release;
mod requests;
mod rights;
mod rule;
mod schema;
mod succession;
mod webhooks;

use serde::Serialize;

use crate::finding::{Code, Finding, count};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
use rule::{Level, Rule};

type Comparison = fn(&Bundle, &Bundle, &mut Changes);

const COMPARISONS: &[Comparison] = &[
    crds::compare,
    deployments::compare,
    permissions::compare,
    webhooks::compare,
    release::compare_install_modes,
    release::compare_related_images,
    release::compare_listing,
    manifests::compare,
    // Last, because it asks whether anything else changed.
    succession::compare,
];

#[derive(Debug, Serialize)]
pub struct Diff {
    pub old: String,
    pub new: String,
    pub breaking: usize,
    pub changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub level: Level,
    pub rule: Rule,
    pub subject: String,
    pub text: String,
}

pub fn diff(old: &Bundle, new: &Bundle) -> Diff {
    let mut found = Changes::default();
    for compare in COMPARISONS {
        compare(old, new, &mut found);
    }

    let mut changes = found.0;
    changes.sort_by_key(|change| change.level);
    let breaking = changes
        .iter()
        .filter(|change| change.level == Level::Breaking)
        .count();

    Diff {
        old: old.csv().name().to_owned(),
        new: new.csv().name().to_owned(),
        breaking,
        changes,
    }
}

impl Diff {
    /// The finding that fails the run, if anything breaks.
    pub fn verdict(&self) -> Option<Finding> {
        if self.breaking == 0 {
            return None;
        }
        let changes = count(self.breaking, "change");
        let cause = format!("{changes} would break the upgrade from `{}`", self.old);
        let fix = "undo them, or move schema changes to a new version of the API";
        Some(Code::UpgradeBreaks.at(Pos::NONE, cause).help(fix))
    }
}

/// What the comparisons have found so far.
#[derive(Debug, Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn add(&mut self, rule: Rule, subject: &str, text: impl Into<String>) {
        self.add_at(rule.level(), rule, subject, text);
    }

    /// For a change that is not at its rule's usual level.
    fn add_at(&mut self, level: Level, rule: Rule, subject: &str, text: impl Into<String>) {
        self.0.push(Change {
            level,
            rule,
            subject: subject.to_owned(),
            text: text.into(),
        });
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
