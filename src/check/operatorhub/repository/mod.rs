//! The checks of the hubs' pipelines that need the repository as well as the submitted bundle.

mod files;
pub mod form;
mod graph;
mod index;
mod names;
pub mod placements;
mod playbooks;
mod replaces;
pub mod waivers;

use super::{Check, Context};
use crate::finding::Finding;
use crate::model::operatorhub::bundle_outline::BundleOutline;
use crate::model::operatorhub::ci::CiFile;
use crate::model::operatorhub::release_config::ReleaseConfig;
use crate::store::operatorhub::Releases;

/// A submitted release, with the other releases and config files of its OperatorHub package.
pub struct Submission<'a> {
    pub package_folder: &'a str,
    pub release: &'a BundleOutline,
    pub others: &'a Releases,
    pub ci: CiFile<'a>,
    pub has_ci_file: bool,
    pub release_config: ReleaseConfig<'a>,
    pub context: &'a Context,
}

impl<'a> Submission<'a> {
    fn all_releases(&self) -> Vec<&'a BundleOutline> {
        self.others.read.iter().chain([self.release]).collect()
    }
}

type Rule = fn(&Submission, &mut Vec<Finding>);

const RULES: &[(Check, Rule)] = &[
    (Check::CiSchema, files::check_ci_form),
    (Check::CiUpgradeGraph, files::check_update_graph),
    (Check::CiCatalogUsage, files::check_catalogs_fed_once),
    (Check::UsingFbc, files::advise_templates),
    (Check::ReleaseConfigSchema, files::check_release_config_form),
    (Check::ReleaseConfig, files::check_release_config),
    (Check::OperatorName, names::check_against_package),
    (Check::OperatorNameUnique, names::check_one_operator),
    (Check::VersionDirectoryName, names::check_folder),
    (Check::DanglingBundles, graph::check_dangling),
    (Check::UpgradeGraphLoop, graph::check_loops),
    (Check::ReplacesAvailability, replaces::check),
    (Check::PrunedGraph, graph::check_pruned),
    (Check::CertProject, files::check_cert_project),
    (Check::DefaultChannel, index::check_default_channel),
    (Check::IndexAdd, index::check_added),
    (Check::IndexRebuild, index::check_none_dropped),
    (Check::DetectFormat, names::check_package_folder),
    (Check::FormatConsistency, playbooks::check_only_bundles),
    (Check::PullRequest, playbooks::check_reviewers),
    (Check::OperatorInfo, playbooks::check_mode),
    (Check::BuildBundle, names::check_folder),
    (Check::BuildBundle, playbooks::check_no_edges),
];

pub fn check(submission: &Submission) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (check, rule) in RULES {
        if submission.context.runs(*check) {
            let mut own = Vec::new();
            rule(submission, &mut own);
            let named = |finding| submission.context.add_name_of(*check, finding);
            findings.extend(own.into_iter().map(named));
        }
    }

    // No pipeline fails on these, but they harm the hub's users.
    index::check_skips(submission, &mut findings);
    if submission.context.hub.certifies() {
        index::warn_of_dead_ends(submission, &mut findings);
    }
    findings
}
