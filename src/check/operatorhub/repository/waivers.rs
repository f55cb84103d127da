//! Reads which checks a hub's repository waives for a package.

use super::form;
use crate::check::operatorhub::Check;
use crate::finding::{Code, Finding, Report};
use crate::model::operatorhub::hub::Hub;
use crate::model::operatorhub::repository_config::{self, PlaybooksConfig, RepositoryConfig};
use crate::model::view::Text;
use crate::store::operatorhub::Checkout;
use crate::text::re2;

pub fn waived_checks(checkout: &Checkout, package_folder: &str, report: &mut Report) -> Vec<Check> {
    match checkout.hub() {
        Some(Hub::OperatorHubIo) => {
            waived_in_playbooks(checkout.playbooks_config(), package_folder, report)
        }
        _ => waived_in_config(checkout.config(), package_folder, report),
    }
}

/// OperatorHub.io waives only its install test.
fn waived_in_playbooks(
    settings: PlaybooksConfig,
    package_folder: &str,
    report: &mut Report,
) -> Vec<Check> {
    let mut prefixes = settings.never_installed().iter();
    let covers = |prefix: &Text| {
        prefix
            .get()
            .is_some_and(|it| package_folder.starts_with(it))
    };
    let Some(prefix) = prefixes.find(covers) else {
        return Vec::new();
    };
    let cause = format!("the repository waives the install test for `{package_folder}`");
    report.add(Code::CheckWaived.at(prefix, cause));
    vec![Check::DeployableByOlm]
}

/// Errors in `config.yaml` only warn, as an author does not own it.
pub fn waived_in_config(
    settings: RepositoryConfig,
    package_folder: &str,
    report: &mut Report,
) -> Vec<Check> {
    let mut faults = Vec::new();
    if settings.is_set() {
        form::check(
            settings.node(),
            repository_config::FILE,
            &repository_config::FORM,
            &mut faults,
        );
    }

    let mut waived = Vec::new();
    for waiver in settings.waivers() {
        let name = waiver.check().or_empty();
        let checks = Check::waived_by(name);
        if checks.is_empty() {
            continue;
        }
        for pattern in waiver.patterns() {
            let Some(text) = pattern.get() else {
                continue;
            };
            let Some(matcher) = re2::compile(text) else {
                faults.push(unreadable_pattern(pattern, name));
                continue;
            };
            let first_match = matcher.find(package_folder);
            if first_match.is_some_and(|it| it.start() == 0) {
                let cause = format!("the repository waives `{name}` for `{package_folder}`");
                report.add(Code::CheckWaived.at(pattern, cause));
                waived.extend(&checks);
            }
        }
    }
    report.extend(faults.into_iter().map(Finding::tolerated));
    waived
}

fn unreadable_pattern(pattern: Text, name: &str) -> Finding {
    let cause = format!("this pattern cannot be read, so it is not taken to waive `{name}`");
    Code::PipelineWarns
        .at(pattern, cause)
        .help("if it covers your package, pass `--allow pipeline-refuses` once nothing else fails")
}
