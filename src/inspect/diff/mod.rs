//! `bundle diff`: lists the changes between two bundles, and says which ones break the upgrade.

mod conversion;
mod crds;
mod csv_fields;
mod deployments;
mod field_change;
pub mod format;
mod keywords;
mod manifests;
mod names;
mod normalize;
mod olm_v1;
mod pair;
mod permissions;
mod requests;
mod requirements;
mod rights;
mod rule;
mod schema;
mod stored;
mod succession;
mod versions;
mod webhooks;

use std::collections::BTreeMap;
use std::ops::Not;

use indexmap::IndexSet;
use serde::Serialize;

use crate::finding::{Code, Finding, count, list};
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
pub use normalize::unequal_keys;
pub use pair::{Pair, kept, paired};
use rule::Level;
pub use rule::Rule;

const MAX_LISTED_CHANGES: usize = 10;

type Comparison = fn(&Bundle, &Bundle, &mut Changes);

const COMPARISONS: &[Comparison] = &[
    crds::compare,
    versions::compare,
    conversion::compare,
    names::compare,
    deployments::compare,
    permissions::compare,
    webhooks::compare,
    requirements::compare,
    csv_fields::compare_install_modes,
    csv_fields::compare_related_images,
    csv_fields::compare_listing,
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
    #[serde(rename = "refusedByOlmV1", skip_serializing_if = "Not::not")]
    pub refused_by_olm_v1: bool,
    /// Whether `--accept` downgraded this change from breaking.
    #[serde(skip_serializing_if = "Not::not")]
    pub accepted: bool,
    /// `text` without its explanation, by which two comparisons are seen to find the same change.
    #[serde(skip)]
    gist: String,
}

pub struct Options {
    pub olm: OlmVersion,
    /// The rules given to `--accept`. Their changes are intended, and do not count as breaking.
    pub accepted: Vec<Rule>,
}

pub fn diff(old: &Bundle, new: &Bundle, options: &Options) -> Diff {
    let mut found = Changes::default();
    for compare in COMPARISONS {
        compare(old, new, &mut found);
    }
    manifests::compare(old, new, options.olm, &mut found);
    if options.olm == OlmVersion::V1 {
        olm_v1::compare(old, new, &mut found);
    }
    // Run this comparison last, because it checks whether the others found any change.
    succession::compare(old, new, &mut found);

    let mut changes = found.0;
    for change in &mut changes {
        if change.is_breaking() && options.accepted.contains(&change.rule) {
            change.level = Level::Review;
            change.accepted = true;
        }
    }
    changes.sort_by_key(|change| change.level);
    let breaking = changes.iter().filter(|it| it.is_breaking()).count();

    Diff {
        old: old.csv().name().to_owned(),
        new: new.csv().name().to_owned(),
        breaking,
        changes,
    }
}

impl Diff {
    /// Returns the error that makes `bundle diff` fail, or `None` if no change is breaking.
    pub fn verdict(&self) -> Option<Finding> {
        if self.breaking == 0 {
            return None;
        }
        let changes = count(self.breaking, "change");
        let cause = format!("{changes} would break the upgrade from `{}`", self.old);
        let breaks = self.changes.iter().filter(|it| it.is_breaking());
        let rules: BTreeMap<_, _> = breaks.map(|it| (it.rule.name(), it.rule)).collect();

        let mut ways_out = IndexSet::from(["undo them"]);
        ways_out.extend(rules.values().filter_map(|rule| rule.way_out()));
        let fix = format!(
            "{}; if they are meant, pass {}",
            Vec::from_iter(ways_out).join(", or "),
            list(rules.keys().map(|rule| format!("--accept {rule}")))
        );
        Some(Code::UpgradeBreaks.at(Pos::NONE, cause).help(fix))
    }

    /// Like `verdict`, with a note for each of the first breaks, for a run that prints no diff.
    pub fn itemised_verdict(&self) -> Option<Finding> {
        let mut finding = self.verdict()?;
        let breaking = self.changes.iter().filter(|it| it.is_breaking());
        for change in breaking.take(MAX_LISTED_CHANGES) {
            finding = finding.note(Pos::NONE, format!("{}: {}", change.subject, change.text));
        }
        Some(finding)
    }
}

impl Change {
    pub fn is_breaking(&self) -> bool {
        self.level == Level::Breaking
    }
}

#[derive(Debug, Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn add(&mut self, rule: Rule, subject: &str, text: impl Into<String>) {
        self.add_at(rule.level(), rule, subject, text);
    }

    /// Records a change at `level`, instead of at its rule's default level.
    fn add_at(&mut self, level: Level, rule: Rule, subject: &str, text: impl Into<String>) {
        let text = text.into();
        self.0.push(Change {
            level,
            rule,
            subject: subject.to_owned(),
            gist: text.clone(),
            text,
            refused_by_olm_v1: false,
            accepted: false,
        });
    }

    /// Adds an explanation to the text of the change that was recorded last.
    fn explain_last(&mut self, explanation: &str) {
        if let Some(change) = self.0.last_mut() {
            change.text = format!("{}, {explanation}", change.text);
        }
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
