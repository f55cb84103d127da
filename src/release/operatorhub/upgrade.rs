//! Warns of breaking changes by running `bundle diff` against a new release's predecessors.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::check::operatorhub::repository::Submission;
use crate::finding::{Code, Finding, Report};
use crate::inspect::diff::{Diff, Options, Rule, diff};
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::operatorhub::bundle_outline::label_in;
use crate::model::operatorhub::ci::Linking;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open_folder;
use crate::text::source::Pos;

pub fn warn_of_breaks(bundle: &Bundle, predecessors: &[PathBuf], report: &mut Report) {
    let options = Options {
        olm: OlmVersion::V0,
        // Upgrade edges may be set outside the CSV, and the repository checks validate them.
        accepted: vec![Rule::OldNotReached],
    };
    for path in predecessors {
        // Discard the old release's findings, because a published release cannot be fixed.
        let old = open_folder(path, Purpose::Read, &mut Report::default());
        match old {
            Ok(old) => report.extend(breaks(&diff(&old, bundle, &options), bundle, path)),
            Err(_) => report.add(not_compared(path)),
        }
    }
}

/// Returns the folders of the releases that a submission replaces, or else follows in its channels.
pub fn predecessors<'a>(submission: &Submission<'a>) -> Vec<&'a str> {
    let release = submission.release;
    let others = &submission.others.read;
    let placements = submission.release_config.placements().iter();
    let mut named: Vec<_> = placements
        .filter_map(|it| it.replaces().non_empty())
        .collect();
    if named.is_empty() && submission.context.linking != Linking::SemverMode {
        named.extend(release.csv().replaces().non_empty());
    }

    let mut found = IndexSet::new();
    for name in &named {
        if let Some(other) = others.iter().find(|it| Some(it.label()) == label_in(name)) {
            found.insert(other.folder.as_str());
        }
    }
    if named.is_empty() {
        let peers = others.iter().filter(|it| it.shares_channel_with(release));
        let before = release.highest_below(peers);
        found.extend(before.map(|it| it.folder.as_str()));
    }
    found.into_iter().collect()
}

fn breaks(diff: &Diff, bundle: &Bundle, old: &Path) -> Option<Finding> {
    let fix = format!(
        "undo them, or pass `--allow upgrade-breaks` if they are meant; `bundle diff` with `{}` \
         shows all changes",
        old.display()
    );
    let finding = diff.itemised_verdict()?;
    Some(finding.placed(bundle.csv()).help(fix).tolerated())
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
