//! `bundle submit`

use std::path::PathBuf;

use super::flags::{GoBool, OutputFlag, RegistryFlags};
use crate::finding::{Outcome, Report};
use crate::model::operatorhub::ci::Linking;
use crate::project::config::{Config, TemplateChoice};
use crate::release::operatorhub::{Mode, submit};

/// Check a release as a hub's pipeline will, and write it into your checkout of that hub
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle submit ./bundle --repo ../community-operators-prod --check
  bundlesmith bundle submit ./bundle --repo ../community-operators-prod --reviewer octocat
  bundlesmith bundle submit example.com/widget-bundle:1.2.3 --repo ../community-operators

The checkout says which hub it is: OpenShift's community hub, OperatorHub.io, Red Hat's certified hub
or its marketplace. It runs no git, and uses the network only to pull an image. It prints the git
commands to run next.")]
pub struct Args {
    /// The bundle's folder or image
    pub bundle: PathBuf,
    /// Your checkout of the hub's repository
    #[arg(long, value_name = "DIR")]
    repo: PathBuf,
    /// Only check, and write nothing
    #[arg(long, go_bool())]
    check: bool,
    /// Add a GitHub user to the reviewers in the package's ci.yaml; repeatable
    #[arg(long, value_name = "USER", value_delimiter = ',')]
    reviewer: Vec<String>,
    /// Your project in Red Hat Partner Connect, for the certified hub and the marketplace
    #[arg(long, value_name = "ID")]
    cert_project_id: Option<String>,
    /// How a new package's releases get their upgrade edges [default: replaces-mode]
    #[arg(long, value_name = "HOW")]
    start_with: Option<Linking>,
    /// A catalog template to add the release to; repeatable [default: all that ci.yaml lists]
    #[arg(long, value_name = "NAME[=CHANNEL,...]")]
    template: Vec<TemplateChoice>,
    /// The release's channels in the templates, in place of the bundle's
    #[arg(long, value_name = "CHANNEL,...", value_delimiter = ',')]
    channels: Vec<String>,
    #[command(flatten)]
    _output: OutputFlag,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(self, config: Config, report: &mut Report) -> Outcome<String> {
        let mut settings = config.submit;
        settings.reviewers.extend(self.reviewer);
        settings.cert_project_id = self.cert_project_id.or(settings.cert_project_id);
        settings.start_with = self.start_with.or(settings.start_with);
        if !self.channels.is_empty() {
            settings.channels = self.channels;
            for template in &mut settings.templates {
                template.channels.clear();
            }
        }
        if !self.template.is_empty() {
            settings.templates = self.template;
        }

        let mode = if self.check { Mode::Check } else { Mode::Write };
        let transport = self.registry.transport();
        submit(&self.bundle, &self.repo, settings, mode, transport, report)
    }
}
