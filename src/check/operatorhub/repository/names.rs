//! Checks that the names of the package, the CSV and their folders agree, as OperatorHub requires.

use std::collections::BTreeSet;

use super::Submission;
use crate::finding::{Code, Finding, list};
use crate::model::operatorhub::bundle_outline::{BundleOutline, label_in};
use crate::text::source::Pos;

pub fn check_against_package(submission: &Submission, findings: &mut Vec<Finding>) {
    let release = submission.release;
    if label_in(release.name()).is_none() {
        findings.push(name_without_version(release));
        return;
    }

    let package = release.metadata.package();
    let package_pos = release.metadata.package_text().pos();
    let others = &submission.others.read;
    let packages = others.iter().map(|it| it.metadata.package()).collect();
    findings.extend(differs(
        "the package's name",
        package,
        package_pos,
        packages,
    ));
    let operator = release.operator();
    let name_pos = release.csv().object().name_pos();
    let operators = others.iter().map(BundleOutline::operator).collect();
    findings.extend(differs(
        "the start of the CSV's name",
        operator,
        name_pos,
        operators,
    ));

    let mut mismatches = Vec::from_iter(in_other_folder(submission));
    if operator != package {
        let cause =
            format!("the CSV's name starts with `{operator}`, and the package is `{package}`");
        let fix = format!("name the CSV `{package}.v{}`", release.csv().version_text());
        mismatches.push(Code::PipelineRefuses.at(name_pos, cause).help(fix));
    }
    if submission.others.is_empty() {
        findings.extend(mismatches);
    } else {
        findings.extend(mismatches.into_iter().map(after_first_release));
    }
}

fn after_first_release(mismatch: Finding) -> Finding {
    let fix = "only a first release is refused for this; `--allow pipeline-warns` hides it";
    Code::PipelineWarns
        .at(mismatch.pos, mismatch.cause)
        .help(fix)
}

pub fn check_package_folder(submission: &Submission, findings: &mut Vec<Finding>) {
    findings.extend(in_other_folder(submission));
}

fn in_other_folder(submission: &Submission) -> Option<Finding> {
    let package = submission.release.metadata.package_text();
    let folder = submission.package_folder;
    let cause = format!("package `{package}` is in a folder named `{folder}`");
    let fix = format!("rename the folder to `{package}`");
    (package != folder).then(|| Code::PipelineRefuses.at(package, cause).help(fix))
}

fn differs(what: &str, own: &str, place: Pos, others: BTreeSet<&str>) -> Option<Finding> {
    let usual = *others.first()?;
    if others.len() > 1 {
        let cause = format!("{what} differs among the other releases: {}", list(others));
        return Some(
            Code::PipelineWarns
                .at(place, cause)
                .help("use the latest release's name"),
        );
    }
    let cause = format!("{what} is `{own}` here, and `{usual}` in the other releases");
    let fix = format!("write `{usual}`: an operator cannot be renamed");
    (own != usual).then(|| Code::PipelineRefuses.at(place, cause).help(fix))
}

/// Checks that all CSV names in the package share one prefix, and reports unreadable releases.
pub fn check_one_operator(submission: &Submission, findings: &mut Vec<Finding>) {
    for fault in &submission.others.unreadable {
        let cause = format!(
            "another release of the package cannot be read: {}",
            fault.cause
        );
        findings.push(
            Code::PipelineRefuses
                .at(fault.pos, cause)
                .help(fault.fix.clone()),
        );
    }

    let others = &submission.others.read;
    let nameless = others.iter().filter(|it| label_in(it.name()).is_none());
    findings.extend(nameless.map(name_without_version));

    let release = submission.release;
    if let Some(other) = others
        .iter()
        .rfind(|it| it.operator() != release.operator())
    {
        let cause = format!(
            "the names of a package's CSVs must start alike, and `{}` and `{}` do not",
            release.name(),
            other.name()
        );
        let fix = "name them alike up to the first dot";
        findings.push(
            Code::PipelineRefuses
                .at(release.csv(), cause)
                .help(fix)
                .other_at(other.csv()),
        );
    }
}

fn name_without_version(release: &BundleOutline) -> Finding {
    let cause = format!(
        "the CSV's name `{}` has no version after a dot",
        release.name()
    );
    Code::PipelineRefuses
        .at(release.csv(), cause)
        .help("name it like `widget.v1.2.3`")
}

pub fn check_folder(submission: &Submission, findings: &mut Vec<Finding>) {
    let folder = &submission.release.folder;
    let version = submission.release.csv().version_text();
    if version != folder.as_str() {
        let cause = format!("version `{version}` is in a folder named `{folder}`");
        let fix = format!("rename the folder to `{version}`");
        findings.push(Code::PipelineRefuses.at(version, cause).help(fix));
    }
}
