//! Checks that the release in `spec.replaces` is in every OpenShift catalog that gets the new one.

use super::Submission;
use crate::finding::{Code, Finding, list};
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::operatorhub::bundle_outline::{BundleOutline, label_in};

pub fn check(submission: &Submission, findings: &mut Vec<Finding>) {
    let release = submission.release;
    let replaces = release.csv().replaces();
    if replaces.is_empty() {
        return;
    }

    let label = label_in(replaces.or_empty());
    let others = &submission.others.read;
    if label == Some(release.label()) {
        findings.push(replaces_itself(release));
    } else if let Some(replaced) = others.iter().find(|it| Some(it.label()) == label) {
        findings.extend(unavailable(
            release,
            replaced,
            submission.context.live.as_deref(),
        ));
    } else {
        findings.push(not_released(release, others));
    }
}

/// opm looks for the replaced release by its whole name, and not only by the version in it.
pub fn unknown_to_opm(submission: &Submission) -> Option<Finding> {
    let release = submission.release;
    let others = &submission.others.read;
    let replaces = release.csv().replaces().non_empty()?;
    if replaces == release.name() {
        return Some(replaces_itself(release));
    }
    let is_released = others.iter().any(|it| it.name() == replaces);
    (!is_released).then(|| not_released(release, others))
}

fn replaces_itself(release: &BundleOutline) -> Finding {
    let cause = format!("`{}` replaces itself", release.name());
    Code::PipelineRefuses
        .at(release.csv().replaces(), cause)
        .help("name the release before it")
}

fn not_released(release: &BundleOutline, others: &[BundleOutline]) -> Finding {
    let replaces = release.csv().replaces();
    let cause = format!("`{replaces}` is replaced, but is not in the repository");
    let fix = match release.highest_below(others) {
        Some(before) => format!(
            "update the checkout, submit that release first, or replace `{}`",
            before.name()
        ),
        None => {
            "update the checkout, submit that release first, or remove `spec.replaces`".to_owned()
        }
    };
    Code::PipelineRefuses.at(replaces, cause).help(fix)
}

fn unavailable(
    release: &BundleOutline,
    replaced: &BundleOutline,
    live: Option<&[OpenShiftVersion]>,
) -> Option<Finding> {
    let own_range = release.metadata.openshift_range()?;
    let their_range = replaced.metadata.openshift_range()?;
    let theirs = replaced.metadata.openshift_versions();
    let place = release.metadata.openshift_versions();
    let fix = format!(
        "keep `com.redhat.openshift.versions` within `{theirs}`, or move that release from \
         `spec.replaces` to `spec.skips`"
    );

    let Some(live) = live else {
        let cause = format!(
            "`{}` is replaced, but is not for every OpenShift that this release is for; without \
             `catalogs/` it is unknown whether those versions still get catalogs",
            replaced.name()
        );
        let finding = Code::PipelineWarns.at(place, cause).help(fix);
        return (!their_range.includes(own_range))
            .then(|| finding.note(theirs, "its range is here"));
    };

    let mut lacking = live.to_vec();
    lacking.retain(|it| own_range.contains(*it) && !their_range.contains(*it));
    if lacking.is_empty() {
        return None;
    }
    let cause = format!(
        "`{}` is replaced, but is not on OpenShift {}, where this release would be",
        replaced.name(),
        list(lacking)
    );
    Some(
        Code::PipelineRefuses
            .at(place, cause)
            .help(fix)
            .note(theirs, "its range is here"),
    )
}
