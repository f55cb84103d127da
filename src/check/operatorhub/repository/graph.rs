//! Checks a `replaces-mode` package's upgrade graph for dead ends and loops. Skips `semver-mode`.

use std::collections::BTreeSet;

use super::Submission;
use crate::check::operatorhub::Check;
use crate::finding::{Code, Finding, list};
use crate::model::olm::range::Range;
use crate::model::operatorhub::bundle_outline::{BundleOutline, label_in};
use crate::model::operatorhub::ci::Linking;
use crate::model::operatorhub::graph::{ChannelGraph, Step, named_predecessors};

pub fn check_dangling(submission: &Submission, findings: &mut Vec<Finding>) {
    if submission.context.linking == Linking::SemverMode {
        return;
    }
    let release = submission.release;
    let releases = submission.all_releases();
    let mut channels: BTreeSet<_> = release.metadata.channels().collect();
    channels.extend(release.metadata.default_channel());

    for channel in channels {
        let graph = ChannelGraph::new(channel, &releases);
        if !submission.context.runs(Check::UpgradeGraphLoop) {
            check_readable(&graph, findings);
        }
        let mut dangling = graph.dangling();
        if let Some(own) = dangling.iter().position(|it| it.folder == release.folder) {
            findings.push(leads_nowhere(dangling.remove(own), channel));
        }
        if !dangling.is_empty() {
            findings.push(left_behind(&dangling, release, channel));
        }
    }
}

fn leads_nowhere(release: &BundleOutline, channel: &str) -> Finding {
    let cause = format!(
        "`{}` is not the highest release in channel `{channel}`, and none upgrades from it",
        release.name()
    );
    let fix = "give it a higher version or another channel; a backport needs a later release \
               that skips it";
    Code::PipelineRefuses.at(release.csv(), cause).help(fix)
}

/// Reports the `dangling` releases, from which no release in the channel upgrades.
fn left_behind(dangling: &[&BundleOutline], release: &BundleOutline, channel: &str) -> Finding {
    let names = list(dangling.iter().map(|it| it.name()));
    let cause = format!("no release in channel `{channel}` upgrades from {names}");
    let csv = release.csv();
    let fix = match dangling {
        [only] if csv.replaces().is_empty() => format!("set `spec.replaces: {}`", only.name()),
        _ => format!("add {names} to `spec.skips`"),
    };
    let place = csv.replaces().node().pos.or(csv.object().name_pos());
    let finding = Code::PipelineRefuses.at(place, cause).help(fix);

    let Ok(range) = csv.skip_range().or_empty().parse::<Range>() else {
        return finding;
    };
    let mut versions = dangling.iter().filter_map(|it| it.version());
    match versions.find(|it| range.contains(it)) {
        Some(version) => {
            let text = format!(
                "this range takes in {version} for OLM, but not as npm reads ranges, which the \
                 pipeline does"
            );
            finding.note(csv.skip_range(), text)
        }
        None => finding,
    }
}

pub fn check_pruned(submission: &Submission, findings: &mut Vec<Finding>) {
    let release = submission.release;
    let csv = release.csv();
    if csv.skip_range().is_empty() || !csv.replaces().is_empty() {
        return;
    }
    let mut others = submission.others.read.iter();
    if others.any(|it| it.shares_channel_with(release)) {
        let cause = "the CSV has `olm.skipRange` and no `replaces`, so the earlier releases may be \
                     dropped from the catalog";
        let fix = "set `csv.replaces` in bundlesmith.yaml, or pass `--allow pipeline-warns` \
                   if they are meant to go";
        findings.push(Code::PipelineWarns.at(csv.skip_range(), cause).help(fix));
    }
}

pub fn check_loops(submission: &Submission, findings: &mut Vec<Finding>) {
    if submission.context.linking == Linking::SemverMode {
        return;
    }
    let releases = submission.all_releases();
    let mut channels = BTreeSet::new();
    for release in &releases {
        channels.extend(release.metadata.channels());
    }

    for channel in channels {
        let graph = ChannelGraph::new(channel, &releases);
        check_readable(&graph, findings);
        if let Some(steps) = graph.find_loop() {
            findings.extend(in_loop(&steps, submission.release));
        }
    }
}

/// Reports upgrade edges that OperatorHub's pipeline cannot parse. Both graph checks fail on them,
/// so `check_dangling` reports them only if `check_loops` does not run.
fn check_readable(graph: &ChannelGraph, findings: &mut Vec<Finding>) {
    for member in &graph.members {
        check_edge_names(member, findings);
    }
    findings.extend(range_among_non_versions(&graph.members));
}

fn check_edge_names(release: &BundleOutline, findings: &mut Vec<Finding>) {
    for field in named_predecessors(release) {
        if label_in(field.or_empty()).is_none() {
            let cause = format!(
                "`{}` upgrades from `{field}`, which is no CSV's name",
                release.name()
            );
            let fix = "write a whole name, like `widget.v1.2.3`, or remove this";
            findings.push(Code::PipelineRefuses.at(field, cause).help(fix));
        }
    }
}

fn range_among_non_versions(members: &[&BundleOutline]) -> Option<Finding> {
    let odd = members.iter().find(|it| it.version().is_none())?;
    let ranged = members.iter().rfind(|it| it.npm_range().is_some())?;
    let cause = format!(
        "`{}` does not end in a semantic version, so it cannot be compared with a range",
        odd.name()
    );
    let finding = Code::PipelineRefuses.at(ranged.csv().skip_range(), cause);
    Some(finding.help("use `spec.skips` in place of `olm.skipRange` in this channel"))
}

/// Reports an upgrade loop. The finding points at `release`'s own edge if that is part of the loop.
fn in_loop(steps: &[Step], release: &BundleOutline) -> Option<Finding> {
    let own = steps.iter().find(|it| it.release.folder == release.folder);
    let main = own.or(steps.first())?;
    if steps.len() == 1 {
        let cause = format!("`{}` upgrades from itself", main.release.name());
        let fix = "name only earlier releases, and end a range with `<`, as in `>=1.0.0 <1.2.3`";
        return Some(Code::PipelineRefuses.at(main.field, cause).help(fix));
    }

    let names = list(steps.iter().map(|it| it.release.name()));
    let cause = format!("{names} upgrade from each other in a loop");
    let fix = "remove an edge, or choose a version that no earlier release skips";
    let finding = Code::PipelineRefuses.at(main.field, cause).help(fix);
    let downward = steps
        .iter()
        .find(|it| it.release.compare(it.from).is_lt())?;
    let text = format!(
        "`{}` upgrades from the higher `{}`",
        downward.release.name(),
        downward.from.name()
    );
    Some(finding.note(downward.field, text))
}
