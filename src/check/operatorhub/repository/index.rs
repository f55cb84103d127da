//! Checks what `opm index add` makes of a package in `replaces-mode` once it has the new release.

use std::collections::HashSet;

use super::{Submission, replaces};
use crate::check::operatorhub::Check;
use crate::finding::{Code, Finding, list};
use crate::model::operatorhub::bundle_outline::BundleOutline;
use crate::model::operatorhub::chain::ReplacesChain;
use crate::model::operatorhub::ci::Linking;
use crate::text::source::Pos;

/// A channel with the new release, and what the release does to the earlier ones.
struct Change<'a> {
    channel: &'a str,
    old_chain: ReplacesChain<'a>,
    chain: ReplacesChain<'a>,
    /// The releases that have lost their upgrade.
    new_dead_ends: Vec<&'a BundleOutline>,
    /// The earlier releases that opm kept in the channel, and now drops.
    dropped: Vec<&'a BundleOutline>,
}

fn changes<'a>(submission: &Submission<'a>) -> Vec<Change<'a>> {
    if submission.context.linking != Linking::ReplacesMode {
        return Vec::new();
    }
    let earlier = Vec::from_iter(&submission.others.read);
    let all = submission.all_releases();

    let mut changes = Vec::new();
    for channel in submission.release.metadata.channels() {
        let old_chain = ReplacesChain::new(channel, &earlier);
        let old_dead_ends: HashSet<_> = old_chain.dead_ends().iter().map(|it| it.name()).collect();
        let chain = ReplacesChain::new(channel, &all);
        let mut new_dead_ends = chain.dead_ends();
        new_dead_ends.retain(|it| !old_dead_ends.contains(it.name()));
        let mut dropped = earlier.clone();
        dropped.retain(|it| it.is_in(channel) && old_chain.keeps(it) && !chain.keeps(it));
        dropped.sort_by(|one, other| one.compare(other));
        changes.push(Change {
            dropped,
            channel,
            old_chain,
            chain,
            new_dead_ends,
        });
    }
    changes
}

/// Warns of each release whose only successors the new release skips.
pub fn check_skips(submission: &Submission, findings: &mut Vec<Finding>) {
    let csv = submission.release.csv();
    for change in changes(submission) {
        for end in change.new_dead_ends {
            let mut skips = csv.skips().iter();
            let Some(skip) = skips.find(|it| change.old_chain.leads(end, it.or_empty())) else {
                continue;
            };
            let cause = format!(
                "clusters on `{}` will get no upgrade, because its successor `{skip}` is skipped",
                end.name()
            );
            let fix = format!(
                "skip that release and all before it too, or set `olm.skipRange` to `<{}`",
                csv.version_text()
            );
            findings.push(Code::SkipStrands.at(skip, cause).help(fix));
        }
    }
}

pub fn check_added(submission: &Submission, findings: &mut Vec<Finding>) {
    let release = submission.release;
    if submission.context.linking == Linking::ReplacesMode
        && !submission.context.runs(Check::ReplacesAvailability)
    {
        findings.extend(replaces::unknown_to_opm(submission));
    }

    for change in changes(submission) {
        if let Some(head) = change.chain.head().filter(|_| !change.chain.keeps(release)) {
            findings.push(pruned(release, head, change.channel));
        }
    }
}

/// OperatorHub.io adds all of a package's releases in one call, and opm then fails if it drops any.
pub fn check_none_dropped(submission: &Submission, findings: &mut Vec<Finding>) {
    for change in changes(submission) {
        if !change.dropped.is_empty() {
            let code = Code::PipelineRefuses;
            findings.push(dropped(
                code,
                &change.dropped,
                change.channel,
                submission.release,
            ));
        }
    }
}

/// Certification adds only the new release, and opm then drops earlier ones without a word.
pub fn warn_of_dead_ends(submission: &Submission, findings: &mut Vec<Finding>) {
    for change in changes(submission) {
        let mut ends = change.new_dead_ends;
        ends.retain(|it| !change.chain.keeps(it));
        if !ends.is_empty() {
            let code = Code::ReleaseStranded;
            let finding = dropped(code, &ends, change.channel, submission.release);
            let note = "the clusters that run those releases will get no upgrade";
            findings.push(finding.note(Pos::NONE, note).tolerated());
        }
    }
}

/// opm must be able to tell the package's default channel, and that channel must have a release.
pub fn check_default_channel(submission: &Submission, findings: &mut Vec<Finding>) {
    let release = submission.release;
    let all = submission.all_releases();
    let channels: HashSet<_> = all.iter().flat_map(|it| it.metadata.channels()).collect();
    let by_replaces = submission.context.linking == Linking::ReplacesMode;
    // In that mode, only the highest release decides.
    let is_outranked = by_replaces && all.iter().any(|it| it.compare(release).is_gt());
    // A catalog remembers its default channel, unless it is built anew.
    let is_built_anew =
        submission.others.is_empty() || submission.context.runs(Check::IndexRebuild);
    let is_unnamed = is_built_anew && all.iter().all(|it| it.metadata.default_channel().is_none());

    let cause = match release.metadata.default_channel() {
        Some(name) if !channels.contains(name) && !is_outranked => {
            format!("no release of the package is in its default channel `{name}`")
        }
        None if by_replaces && is_unnamed && channels.len() > 1 => {
            "the package has several channels, and no release names the default one".to_owned()
        }
        _ => return,
    };
    let fix = "set `defaultChannel` or `--default-channel` to one of this release's channels";
    let place = release.metadata.channels_text();
    findings.push(Code::PipelineRefuses.at(place, cause).help(fix));
}

fn pruned(release: &BundleOutline, head: &BundleOutline, channel: &str) -> Finding {
    let cause = format!(
        "opm will leave `{}` out of channel `{channel}`, whose head `{}` neither replaces nor skips it",
        release.name(),
        head.name()
    );
    let fix = "give it a higher version, or a channel of its own";
    Code::PipelineRefuses
        .at(release.csv().version_text(), cause)
        .help(fix)
}

fn dropped(code: Code, old: &[&BundleOutline], channel: &str, new: &BundleOutline) -> Finding {
    let names = list(old.iter().rev().map(|it| it.name()));
    let cause = format!(
        "opm will drop {names} from channel `{channel}`, as no `replaces` or `skips` leads there"
    );
    let csv = new.csv();
    let place = csv.replaces().pos().or(csv.object().name_pos());
    let fix = "set `csv.replaces` in bundlesmith.yaml to the channel's latest release";
    code.at(place, cause).help(fix)
}
