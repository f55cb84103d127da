//! Checks an OperatorHub package's `ci.yaml` and a release's `release-config.yaml`.

use std::collections::HashMap;

use super::{Submission, form};
use crate::finding::{Code, Finding, choices, list};
use crate::model::operatorhub::ci::{self, CiFile};
use crate::model::operatorhub::release_config::{self, Placement, SEMVER_CHANNELS};
use crate::text::source::Pos;

pub fn check_ci_form(submission: &Submission, findings: &mut Vec<Finding>) {
    form::check(submission.ci.node(), ci::FILE, &ci::FORM, findings);
}

/// Warns if `ci.yaml` does not set `updateGraph`. `check_ci_form` reports an unknown value.
pub fn check_update_graph(submission: &Submission, findings: &mut Vec<Finding>) {
    if !submission.ci.update_graph().is_set() {
        let cause = "the package names no `updateGraph`, so `replaces-mode` is assumed";
        let fix = "write `updateGraph: replaces-mode` in its `ci.yaml`";
        findings.push(Code::PipelineWarns.at(submission.ci, cause).help(fix));
    }
}

pub fn check_cert_project(submission: &Submission, findings: &mut Vec<Finding>) {
    if submission.ci.cert_project().is_empty() {
        let cause = "the package's `ci.yaml` names no `cert_project_id`";
        let fix = "set `submit.certProjectId` to the ID of your project in Red Hat Partner Connect, \
                   or give it to `bundle submit` as `--cert-project-id`";
        findings.push(Code::PipelineRefuses.at(submission.ci, cause).help(fix));
    }
}

pub fn check_catalogs_fed_once(submission: &Submission, findings: &mut Vec<Finding>) {
    let mut first_mentions = HashMap::new();
    for mapping in submission.ci.mappings() {
        for catalog in mapping.catalogs() {
            if let Some(first) = first_mentions.get(&catalog) {
                let cause = format!("catalog `{catalog}` is mapped twice, and takes one template");
                let finding = Code::PipelineRefuses.at(catalog, cause).other_at(first);
                findings.push(finding.help("list it under one template only"));
            } else {
                first_mentions.insert(catalog, catalog.pos());
            }
        }
    }
}

pub fn advise_templates(submission: &Submission, findings: &mut Vec<Finding>) {
    let cause = "the package uses no catalog templates, which the repository recommends";
    let fix = if submission.others.is_empty() {
        "start it on one with `--start-with basic-template` or `semver-template`"
    } else {
        "move it to templates in a pull request of its own"
    };
    findings.push(Code::TemplatesAdvised.at(Pos::NONE, cause).help(fix));
}

pub fn check_release_config_form(submission: &Submission, findings: &mut Vec<Finding>) {
    let config = submission.release_config;
    if !config.is_empty() {
        form::check(
            config.node(),
            release_config::FILE,
            &release_config::FORM,
            findings,
        );
    }
}

pub fn check_release_config(submission: &Submission, findings: &mut Vec<Finding>) {
    let config = submission.release_config;
    if config.is_empty() {
        return;
    }
    if !submission.ci.uses_templates() {
        let cause = "`release-config.yaml` is only for a package that uses catalog templates";
        let fix = "remove the file, or set `fbc.enabled` in the package's `ci.yaml`";
        findings.push(Code::PipelineRefuses.at(config, cause).help(fix));
        return;
    }
    for placement in config.placements() {
        check_placement(placement, submission.ci, findings);
    }
}

fn check_placement(placement: Placement, ci: CiFile, findings: &mut Vec<Finding>) {
    let Some(template) = placement.template().get() else {
        return;
    };
    let Some(mapping) = ci.mapping(template) else {
        let cause = format!("`ci.yaml` maps no template `{template}`");
        let fix = format!("name one that it maps: {}", list(ci.template_names()));
        findings.push(
            Code::PipelineRefuses
                .at(placement.template(), cause)
                .help(fix),
        );
        return;
    };

    for channel in placement.channels() {
        if mapping.is_semver() && !SEMVER_CHANNELS.contains(&channel.or_empty()) {
            let cause = format!("semver template `{template}` can have no channel `{channel}`");
            let fix = format!("write {}, in that letter case", choices(SEMVER_CHANNELS));
            findings.push(Code::PipelineRefuses.at(channel, cause).help(fix));
        }
    }
}
