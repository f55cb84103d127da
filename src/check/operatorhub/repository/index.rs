//! Checks what `opm index add` makes of a package in `replaces-mode` once it has the new release.

use super::{Submission, replaces};
use crate::check::operatorhub::Check;
use crate::finding::{Code, Finding, list};
use crate::model::operatorhub::bundle_outline::BundleOutline;
use crate::model::operatorhub::chain::ReplacesChain;
use crate::model::operatorhub::ci::Linking;

/// A channel with the new release, and the releases that this has left without an upgrade.
struct Change<'a> {
    channel: &'a str,
    chain: ReplacesChain<'a>,
    new_dead_ends: Vec<&'a BundleOutline>,
}

fn changes<'a>(submission: &Submission<'a>) -> Vec<Change<'a>> {
    if submission.context.linking != Linking::ReplacesMode {
        return Vec::new();
    }
    let earlier = Vec::from_iter(&submission.others.read);
    let all = submission.all_releases();

    let mut changes = Vec::new();
    for channel in submission.release.metadata.channels() {
        let old_dead_ends = ReplacesChain::new(channel, &earlier).dead_ends();
        let chain = ReplacesChain::new(channel, &all);
        let mut new_dead_ends = chain.dead_ends();
        new_dead_ends.retain(|end| old_dead_ends.iter().all(|it| it.folder != end.folder));
        changes.push(Change {
            channel,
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
            let mut successors = change.chain.successors(end);
            let skip = successors.find_map(|name| csv.skips().iter().find(|it| *it == name));
            let Some(skip) = skip else {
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

    for Change {
        channel,
        chain,
        mut new_dead_ends,
    } in changes(submission)
    {
        if let Some(head) = chain.head().filter(|_| !chain.keeps(release)) {
            findings.push(pruned(release, head, channel));
            continue;
        }
        // `check_skips` has the others.
        new_dead_ends.retain(|it| chain.successors(it).next().is_none());
        if !new_dead_ends.is_empty() {
            findings.push(left_behind(&new_dead_ends, release, channel));
        }
    }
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

fn left_behind(ends: &[&BundleOutline], release: &BundleOutline, channel: &str) -> Finding {
    let names = list(ends.iter().rev().map(|it| it.name()));
    let cause =
        format!("opm will drop {names} from channel `{channel}`, and leave no upgrade from there");
    let csv = release.csv();
    let place = csv.replaces().pos().or(csv.object().name_pos());
    let fix =
        "replace the channel's latest release, as `csv.replaces: auto` in bundlesmith.yaml does";
    Code::PipelineRefuses.at(place, cause).help(fix)
}
