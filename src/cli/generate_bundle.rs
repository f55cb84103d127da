//! `generate bundle`

use std::ffi::OsString;

use super::flags::{GoBool, InputFlags, RegistryFlags, WebhookFlags, folder};
use crate::finding::{Code, Outcome, Report, count, printable, say};
use crate::generate::{Action, Done, Job, Recipe};
use crate::project::base::USUAL_DIR;
use crate::project::config::Config;
use crate::project::scaffold::Project;
use crate::text::source::Pos;

/// Write a bundle and its Dockerfile from Kubernetes manifests
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kustomize build config/manifests | bundlesmith generate bundle --version 1.2.3
  bundlesmith generate bundle --input-dir deploy --package widget-operator --version 1.2.3")]
pub struct Args {
    /// The operator's semantic version [default: the base CSV's]
    #[arg(short, long)]
    version: Option<String>,
    /// The package's name [default: `projectName` in PROJECT]
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// The bundle's channels, separated by commas [default: alpha]
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    channels: Option<String>,
    /// The package's default channel
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    default_channel: Option<String>,
    /// Accounts that no Deployment runs as, whose rules also belong in the CSV
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    extra_service_accounts: Option<Vec<String>>,

    /// The versions that this release can upgrade from, such as '>=1.0.0 <{version}'
    #[arg(long, value_name = "RANGE")]
    skip_range: Option<String>,
    /// The release that this one replaces: a version, or a CSV's name
    #[arg(long, value_name = "VERSION")]
    replaces: Option<String>,

    /// Pin the images to their digests, and list them all in `relatedImages`
    #[arg(long, go_bool())]
    use_image_digests: Option<bool>,

    #[command(flatten)]
    registry: RegistryFlags,
    #[command(flatten)]
    webhooks: WebhookFlags,
    #[command(flatten)]
    input: InputFlags,
    /// Look for the base CSV in DIR/bases when the input has none
    #[arg(long, value_name = "DIR", default_value = USUAL_DIR)]
    kustomize_dir: Option<OsString>,

    /// Where the bundle goes [default: bundle]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    output_dir: Option<OsString>,
    /// Generate the manifests; with neither this nor --metadata, both are generated
    #[arg(long, go_bool(), help_heading = "Output")]
    manifests: Option<bool>,
    /// Generate annotations.yaml and bundle.Dockerfile
    #[arg(long, go_bool(), help_heading = "Output")]
    metadata: Option<bool>,
    /// Replace existing metadata and Dockerfile [default: true]
    #[arg(long, go_bool(), help_heading = "Output")]
    overwrite: Option<bool>,
    /// Print the manifests instead of writing them
    #[arg(long, go_bool(), help_heading = "Output")]
    stdout: Option<bool>,
    /// Write nothing: print what would change, and exit 1 if anything would
    #[arg(long, go_bool(), help_heading = "Output", conflicts_with = "stdout")]
    check: Option<bool>,
    /// Remove the manifests that are no longer generated
    #[arg(long, go_bool(), help_heading = "Output")]
    prune: Option<bool>,
    /// Print findings only
    #[arg(short, long, go_bool(), help_heading = "Output")]
    quiet: Option<bool>,
}

impl Args {
    /// Flags win over the file.
    fn lay_over(&mut self, mut config: Config) -> Config {
        config.package = self
            .package
            .take()
            .filter(|name| !name.is_empty())
            .or(config.package);
        config.channels = self
            .channels
            .take()
            .map_or(config.channels, |names| vec![names]);
        config.default_channel = self.default_channel.take().or(config.default_channel);
        config.extra_service_accounts = self
            .extra_service_accounts
            .take()
            .unwrap_or(config.extra_service_accounts);
        self.webhooks.lay_over(&mut config);
        config.csv.skip_range = self.skip_range.take().or(config.csv.skip_range);
        config.csv.replaces = self.replaces.take().or(config.csv.replaces);
        config.use_image_digests = self.use_image_digests.unwrap_or(config.use_image_digests);
        config.prune = self.prune.unwrap_or(config.prune);
        config
    }

    /// A flag whose variable is unset takes the next flag as its value, as it does for operator-sdk.
    fn report_swallowed_flags(&self, report: &mut Report) {
        let account = self.extra_service_accounts.iter().flatten().next();
        for (flag, value) in [
            ("--channels", self.channels.as_ref()),
            ("--default-channel", self.default_channel.as_ref()),
            ("--extra-service-accounts", account),
        ] {
            if let Some(value) = value.filter(|value| value.starts_with('-')) {
                let finding = Code::SettingDoubtful
                    .at(Pos::NONE, format!("`{flag}` takes `{value}` as its value"));
                report.add(finding.help(format!("give it one, or write `{flag}=` for none")));
            }
        }
    }

    pub fn run(mut self, config: Config, report: &mut Report) -> Outcome<String> {
        self.report_swallowed_flags(report);
        let config = self.lay_over(config);
        let action = match (self.stdout, self.check) {
            (Some(true), _) => Action::Print,
            (_, Some(true)) => Action::Check,
            _ => Action::Write,
        };
        let output_dir = folder(self.output_dir);
        if action == Action::Print && output_dir.is_some() {
            return Err(say::flags_conflict(Pos::NONE, "--stdout", "--output-dir").into());
        }
        let neither = self.manifests.is_none() && self.metadata.is_none();
        let job = Job {
            recipe: Recipe::new(
                config,
                self.version.as_deref(),
                &Project::read(&mut report.sources)?,
                &mut report.sources,
            )?,
            input: self
                .manifests
                .unwrap_or(neither)
                .then(|| self.input.input(report))
                .transpose()?,
            kustomize_dir: folder(self.kustomize_dir).unwrap_or(USUAL_DIR.into()),
            output_dir: output_dir.unwrap_or("bundle".into()),
            metadata: self.metadata.unwrap_or(neither && action != Action::Print),
            overwrite: self.overwrite.unwrap_or(true),
            action,
            transport: self.registry.transport(),
        };
        let Done {
            printed,
            files,
            changed,
        } = job.run(report)?;
        let folder = printable(&job.output_dir.to_string_lossy());
        Ok(match changed {
            _ if action == Action::Print || self.quiet == Some(true) => printed,
            0 => format!(
                "Bundle in {folder} is up to date ({})\n",
                count(files, "file")
            ),
            _ if action == Action::Check => printed,
            _ => format!(
                "Generated bundle in {folder} ({}, {changed} changed)\n",
                count(files, "file")
            ),
        })
    }
}
