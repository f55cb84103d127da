//! Warns of breaking changes by running `bundle diff` against a new release's predecessors.

use std::path::Path;

use indexmap::IndexSet;

use crate::check::operatorhub::repository::Submission;
use crate::finding::{Code, Finding, Report, count};
use crate::inspect::diff::{Diff, Options, Rule, diff};
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::operatorhub::bundle_outline::{BundleOutline, label_in};
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open_folder;
use crate::text::source::Pos;

const MAX_LISTED_CHANGES: usize = 10;

pub fn warn_of_breaks(
    bundle: &Bundle,
    submission: &Submission,
    package: &Path,
    report: &mut Report,
) {
    let options = Options {
        olm: OlmVersion::V0,
        // Upgrade edges may be set outside the CSV, and the repository checks validate them.
        accepted: vec![Rule::OldNotReached],
    };
    for folder in predecessors(submission) {
        let path = package.join(folder);
        // Discard the old release's findings, because a published release cannot be fixed.
        let old = open_folder(&path, Purpose::Read, &mut Report::default());
        match old {
            Ok(old) => report.extend(breaks(&diff(&old, bundle, &options), bundle, &path)),
            Err(_) => report.add(not_compared(&path)),
        }
    }
}

/// Returns the folders of the releases that a submission replaces, or else follows in its channels.
fn predecessors<'a>(submission: &Submission<'a>) -> Vec<&'a str> {
    let release = submission.release;
    let others = &submission.others.read;
    let placements = submission.release_config.placements().iter();
    let mut named: Vec<_> = placements
        .filter_map(|it| it.replaces().non_empty())
        .collect();
    if named.is_empty() && !submission.ci.links_by_version() {
        named.extend(release.csv().replaces().non_empty());
    }

    let mut found = IndexSet::new();
    for name in &named {
        if let Some(other) = others.iter().find(|it| Some(it.label()) == label_in(name)) {
            found.insert(other.folder.as_str());
        }
    }
    if named.is_empty() {
        let shares_channel =
            |other: &&BundleOutline| release.metadata.channels().any(|it| other.is_in(it));
        let before = release.highest_below(others.iter().filter(shares_channel));
        found.extend(before.map(|it| it.folder.as_str()));
    }
    found.into_iter().collect()
}

fn breaks(diff: &Diff, bundle: &Bundle, old: &Path) -> Option<Finding> {
    if diff.breaking == 0 {
        return None;
    }
    let cause = format!(
        "{} would break the upgrade from `{}`",
        count(diff.breaking, "change"),
        diff.old
    );
    let fix = format!(
        "undo them, or pass `--allow upgrade-breaks` if they are meant; `bundle diff` with `{}` \
         shows all changes",
        old.display()
    );
    let mut finding = Code::UpgradeBreaks.at(bundle.csv(), cause).help(fix);
    let breaking = diff.changes.iter().filter(|it| it.is_breaking());
    for change in breaking.take(MAX_LISTED_CHANGES) {
        finding = finding.note(Pos::NONE, format!("{}: {}", change.subject, change.text));
    }
    Some(finding.tolerated())
}

fn not_compared(old: &Path) -> Finding {
    let cause = format!(
        "`{}` cannot be read, so the upgrade from it is not checked",
        old.display()
    );
    Code::UpgradeBreaks
        .at(Pos::NONE, cause)
        .help("run `bundle validate` on it to see why")
        .tolerated()
}
