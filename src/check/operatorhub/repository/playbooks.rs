//! What OperatorHub.io's playbooks ask of a package's folder and of its `ci.yaml`.

use super::{Submission, form};
use crate::finding::{Code, Finding, choices};
use crate::model::operatorhub::form::Form;

pub fn check_only_bundles(submission: &Submission, findings: &mut Vec<Finding>) {
    for (name, place) in &submission.others.not_bundles {
        let cause =
            format!("`{name}` is in the package's folder, and is no release in the bundle format");
        let fix = "convert it to a bundle or remove it, in a pull request of its own";
        findings.push(Code::PipelineRefuses.at(place, cause).help(fix).recurring());
    }
}

/// A package may have no `ci.yaml`, but a file that is there must name the mode.
pub fn check_mode(submission: &Submission, findings: &mut Vec<Finding>) {
    let ci = submission.ci;
    let mode = ci.update_graph();
    if ci.index_mode().is_none() {
        let modes = choices(["replaces-mode", "semver-mode", "semver-skippatch"]);
        let cause = "`updateGraph` is no mode that OperatorHub.io has";
        findings.push(
            Code::PipelineRefuses
                .at(mode, cause)
                .help(format!("write {modes}")),
        );
    } else if submission.has_ci_file && !mode.is_set() {
        let cause = "OperatorHub.io fails on a `ci.yaml` without `updateGraph`";
        let fix =
            "write `updateGraph: semver-mode`, which is the mode of a package without the file";
        findings.push(Code::PipelineRefuses.at(ci, cause).help(fix));
    }
}

pub fn check_reviewers(submission: &Submission, findings: &mut Vec<Finding>) {
    if let Some(reviewers) = submission.ci.reviewers().if_set() {
        form::check(
            reviewers.node(),
            "reviewers",
            &Form::Filled(&Form::Text),
            findings,
        );
    }
}

pub fn check_no_edges(submission: &Submission, findings: &mut Vec<Finding>) {
    if !submission.ci.forbids_edges(submission.context.hub) {
        return;
    }
    let csv = submission.release.csv();
    let edges = [
        ("replaces", csv.replaces().if_set().map(|it| it.pos())),
        ("skips", csv.skips().if_set().map(|it| it.pos())),
    ];
    for (key, place) in edges {
        let Some(place) = place else {
            continue;
        };
        let cause =
            format!("the package is in `semver-mode`, where OperatorHub.io refuses `spec.{key}`");
        let fix = format!(
            "leave `{key}` out, in a variant if other hubs need it; or write \
             `updateGraph: replaces-mode` in the package's `ci.yaml`"
        );
        findings.push(Code::PipelineRefuses.at(place, cause).help(fix));
    }
}
