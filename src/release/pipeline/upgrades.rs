//! Compares a new release with those that it replaces, and a backport with those that follow it.

use indexmap::{IndexMap, IndexSet};

use super::archive::{Archive, read_folder};
use super::bundle::PlannedBundle;
use super::placement::{Status, Upgrade};
use crate::finding::{Code, Finding};
use crate::inspect::diff::{Options, diff};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;

pub struct UpgradeCheck<'a> {
    pub archive: Archive<'a>,
    pub options: &'a Options,
}

impl UpgradeCheck<'_> {
    /// Checks the upgrades that this run makes possible. Those of an earlier run were checked then.
    pub fn run(mut self, planned: &PlannedBundle) -> Vec<Finding> {
        let new = &planned.bundle;
        let added = planned
            .placements
            .iter()
            .filter(|it| it.status == Status::Added);
        let upgrades = added.flat_map(|placement| &placement.upgrades);
        let (own, onward): (Vec<&Upgrade>, _) = upgrades.partition(|it| it.to == new.csv().name());

        let is_pushed = planned
            .image
            .as_ref()
            .is_some_and(|it| it.upload().is_some());
        let is_submitted = planned.submissions.iter().any(|it| !it.is_released);
        if own.is_empty() && !is_pushed && !is_submitted {
            return Vec::new();
        }

        let mut findings = Vec::new();
        let mut olds = IndexMap::new();
        for folder in planned.submissions.iter().flat_map(|it| &it.predecessors) {
            match read_folder(folder) {
                Ok(old) => _ = olds.insert(old.csv().name().to_owned(), old),
                Err(why) => findings.push(unreadable(&folder.to_string_lossy(), Some(why))),
            }
        }

        let mut replaced: IndexSet<_> =
            own.iter().filter_map(|it| it.replaces.as_deref()).collect();
        replaced.extend(new.csv().replaces().non_empty());
        replaced.retain(|name| !olds.contains_key(*name));
        for name in replaced {
            match self.fetch(name) {
                Ok(old) => _ = olds.insert(name.to_owned(), old),
                Err(finding) => findings.push(finding),
            }
        }
        for old in olds.values() {
            findings.extend(diff(old, new, self.options).itemised_verdict());
        }

        for name in onward.iter().map(|it| &it.to).collect::<IndexSet<_>>() {
            findings.extend(self.check_onward(new, name).map(Finding::tolerated));
        }
        findings
    }

    /// A break on the way out of a backport is only a warning, since its successor cannot change.
    fn check_onward(&mut self, backport: &Bundle, name: &str) -> Option<Finding> {
        let successor = match self.fetch(name) {
            Ok(bundle) => bundle,
            Err(finding) => return Some(finding),
        };
        let finding = diff(backport, &successor, self.options).itemised_verdict()?;
        Some(finding.help(format!(
            "leave out of the backport what `{name}` lacks, or have a release that has it skip both"
        )))
    }

    fn fetch(&mut self, name: &str) -> Result<Bundle, Finding> {
        if !self.archive.lists(name) {
            return Err(unknown(name));
        }
        match self.archive.listed_bundle(name) {
            Ok(bundle) => bundle.ok_or_else(|| unreadable(name, None)),
            Err(why) => Err(unreadable(name, Some(why))),
        }
    }
}

fn unknown(name: &str) -> Finding {
    let cause = format!("the upgrade from `{name}` is not checked, as no catalog or hub has it");
    Code::UpgradeUnchecked
        .at(Pos::NONE, cause)
        .help("check `csv.replaces`, or start the catalog with `catalog import`")
        .tolerated()
}

fn unreadable(name: &str, why: Option<Finding>) -> Finding {
    let cause = format!("the bundle of `{name}` is not to be had, so the upgrade is not checked");
    let finding = Code::UpgradeUnchecked.at(Pos::NONE, cause);
    let (note, fix) = match why {
        Some(why) => (why.cause, why.fix.sentence),
        None => (
            "its image is gone, or a template does not say which one it is".to_owned(),
            "correct the catalog's entry; in a template, write `name` beside the image".to_owned(),
        ),
    };
    finding.note(Pos::NONE, note).help(format!(
        "{fix}; `--allow upgrade-unchecked` releases without the check"
    ))
}
