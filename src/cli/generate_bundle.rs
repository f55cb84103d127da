//! `generate bundle`

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use super::flags::{FindingFlags, GoBool, InputFlags, OUTPUT, OutputFlag, RegistryFlags};
use super::flags::{WebhookFlags, flags_conflict, folder};
use super::image_flags::ImageFlags;
use super::settings::SettingFlags;
use super::variant_choice::{check_layout, chosen_variants, unbuilt_variants_remark};
use crate::finding::{Code, Finding, Outcome, Policy, Report, Variant, count, printable};
use crate::generate::fix::Fixer;
use crate::generate::output::destination::Destination;
use crate::generate::{
    Action, BundleSpec, BundleSummary, Job, LoadedInput, Recipe, parse_version, source_date_epoch,
};
use crate::model::olm::channels::bare_name;
use crate::project::config::{Config, Fill, FlagPlaces, Settings};
use crate::project::scaffold::Project;
use crate::text::source::{Pos, Sources};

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
    /// ServiceAccounts that no Deployment runs as, whose RBAC rules also belong in the CSV
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    #[arg(value_delimiter = ',')]
    extra_service_accounts: Option<Vec<String>>,

    /// The versions that this release can upgrade from, such as '>=1.0.0 <{version}'
    #[arg(long, value_name = "RANGE")]
    skip_range: Option<String>,
    /// The release that this one replaces: a version, a CSV's name, or `auto` for the one before
    #[arg(long, value_name = "VERSION")]
    replaces: Option<String>,

    /// Pin the images to their digests, and list them all in `relatedImages`
    #[arg(long, go_bool())]
    use_image_digests: Option<bool>,
    #[command(flatten)]
    images: ImageFlags,

    #[command(flatten)]
    registry: RegistryFlags,
    #[command(flatten)]
    webhooks: WebhookFlags,
    #[command(flatten)]
    input: InputFlags,
    /// Look for the base CSV in DIR/bases when the input has none [default: config/manifests]
    #[arg(long, value_name = "DIR")]
    kustomize_dir: Option<OsString>,
    /// Take the listing fields that the base CSV lacks from DIR/Chart.yaml
    #[arg(long, value_name = "DIR")]
    chart: Option<OsString>,

    /// The folder to write the bundle to [default: bundle]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    output_dir: Option<OsString>,
    /// The path to write the Dockerfile to [default: bundle.Dockerfile]
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    dockerfile: Option<OsString>,
    /// Build all `variants` in the settings; if one fails, write none
    #[arg(long, go_bool(), help_heading = "Output")]
    all_variants: bool,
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
    #[arg(long, go_bool(), help_heading = "Output", conflicts_with = OUTPUT)]
    stdout: bool,
    /// Write nothing: print what would change, and exit 1 if anything would
    #[arg(long, go_bool(), help_heading = "Output", conflicts_with = "stdout")]
    check: bool,
    /// Write the safe fixes into bundlesmith.yaml, and generate with them; --check only shows them
    #[arg(long, go_bool(), help_heading = "Output")]
    fix: bool,
    /// Remove the manifests that are no longer generated
    #[arg(long, go_bool(), help_heading = "Output")]
    prune: Option<bool>,
    #[command(flatten, next_help_heading = "Output")]
    _output: OutputFlag,
}

impl Args {
    pub fn run(
        self,
        flags: &SettingFlags,
        findings: &FindingFlags,
        report: &mut Report,
    ) -> Outcome<String> {
        let mut settings = flags.settings(report)?;
        settings.place_assignments(&mut report.sources);
        let flag_policy = report.policy.clone();
        report.policy.fall_back_on(settings.config(None).policy());
        self.report_swallowed_flags(report);
        self.check_conflicts(flags)?;

        let chosen = chosen_variants(self.all_variants, flags, &settings)?;
        let config_of = |variant: Option<&str>| self.config(variant, &settings);
        let mut other_folders = check_layout(&chosen, &settings, config_of, self.writes_files())?;
        if let Some(version) = parse_version(self.version.as_deref())? {
            other_folders.fill(&version);
        }
        if chosen == [None] && !other_folders.is_empty() {
            report.remarks.push(unbuilt_variants_remark(&settings));
        }

        let products_of = |settings: &Settings, report: &mut Report| {
            self.products(&chosen, settings, &flag_policy, report)
        };
        let products = products_of(&settings, report)?;
        if !products.iter().any(|it| it.recipe.config.use_image_digests) {
            report.extend(self.images.unused_flag_finding());
        }
        let mut job = self.job(products, other_folders)?;
        let inputs = job.read_inputs(report)?;
        if !self.fix {
            return run_job(job, inputs, findings, report);
        }

        let fixer = Fixer {
            path: flags.path(),
            settings: &settings,
            inputs: &inputs,
            products_of: &products_of,
        };
        let fixes = fixer.find(&job, report)?;
        if !fixes.is_empty() {
            if job.action == Action::Check {
                return Ok(fixer.show(&fixes, report));
            }
            job.products = fixer.write(&fixes, report)?;
        }
        let outcome = run_job(job, inputs, findings, report);
        fixes.explain_refusals(report);
        outcome
    }

    fn check_conflicts(&self, flags: &SettingFlags) -> Result<(), Finding> {
        let is_printed = self.action() == Action::Print;
        let names_folder = folder(self.output_dir.clone()).is_some();
        if is_printed && names_folder {
            return Err(flags_conflict("--stdout", "--output-dir"));
        }

        if self.fix && !self.has_manifests() {
            let cause = "`--fix` needs the manifests, but this run generates only the metadata";
            return Err(Code::Usage.at(Pos::NONE, cause).help("add `--manifests`"));
        }

        let for_one_bundle = [
            ("--variant", flags.variant.is_some()),
            ("--stdout", is_printed),
            ("--output-dir", names_folder),
            ("--dockerfile", folder(self.dockerfile.clone()).is_some()),
        ];
        for (flag, is_given) in for_one_bundle {
            if is_given && self.all_variants {
                return Err(flags_conflict("--all-variants", flag));
            }
        }
        Ok(())
    }

    fn config(&self, variant: Option<&str>, settings: &Settings) -> Config {
        let mut config = settings.config(variant);
        self.lay_over(&mut config);
        config
    }

    fn has_manifests(&self) -> bool {
        self.manifests.unwrap_or(self.metadata.is_none())
    }

    fn writes_files(&self) -> bool {
        self.action() != Action::Print || self.metadata == Some(true)
    }

    fn products(
        &self,
        chosen: &[Option<&str>],
        settings: &Settings,
        flag_policy: &Policy,
        report: &mut Report,
    ) -> Outcome<Vec<BundleSpec>> {
        let project = Project::read(&mut report.sources)?;
        let version = self.version.as_deref();

        let flag_places = self.flag_places(&mut report.sources);
        let has_manifests = self.has_manifests();
        let flag_input = if has_manifests {
            self.input.input(report)?
        } else {
            None
        };

        let mut products = Vec::new();
        for &name in chosen {
            let mut config = self.config(name, settings);
            config.place_flags(&flag_places);
            let mut policy = flag_policy.clone();
            policy.fall_back_on(config.policy());
            let variant = name.map(|name| Variant {
                name: name.to_owned(),
                policy,
            });

            products.push(report.within(variant.as_ref(), |report| {
                let sources = &mut report.sources;
                let mut recipe = Recipe::new(config, version, &project, sources)?;
                let input = has_manifests.then(|| recipe.choose_input(flag_input.clone(), sources));
                Ok(BundleSpec {
                    variant: variant.clone(),
                    input: input.transpose()?,
                    destination: Destination::of(&recipe.config),
                    recipe,
                    unfixed_files: HashSet::new(),
                })
            }));
        }
        Report::all_of(products)
    }

    /// Warns of `--channels $UNSET --next`, where `--next` becomes the value, as in operator-sdk.
    fn report_swallowed_flags(&self, report: &mut Report) {
        let first_account = self.extra_service_accounts.iter().flatten().next();
        let values = [
            ("--channels", self.channels.as_ref()),
            ("--default-channel", self.default_channel.as_ref()),
            ("--extra-service-accounts", first_account),
        ];
        for (flag, value) in values {
            if let Some(value) = value
                && value.starts_with('-')
            {
                report.add(swallowed_flag(flag, value));
            }
        }
    }

    /// Overrides the settings in `config` with the flags that are given.
    fn lay_over(&self, config: &mut Config) {
        if let Some(package) = &self.package
            && !package.is_empty()
        {
            config.package = Some(package.clone());
        }
        if let Some(channels) = &self.channels {
            config.channels = vec![channels.clone()];
        }
        if let Some(channel) = &self.default_channel {
            config.default_channel = Some(channel.clone());
        }
        if let Some(accounts) = &self.extra_service_accounts {
            // operator-sdk parses the list as comma-separated values, which removes quotes.
            let names = accounts.iter().map(|name| bare_name(name).to_owned());
            config.extra_service_accounts = names.collect();
        }
        if let Some(range) = &self.skip_range {
            config.csv.skip_range = Some(range.clone());
        }
        if let Some(release) = &self.replaces {
            config.csv.replaces = Some(release.clone());
        }
        if let Some(chart) = folder(self.chart.clone()) {
            config.set_chart(chart);
        }
        config.use_image_digests = self.use_image_digests.unwrap_or(config.use_image_digests);
        if let Some(path) = folder(self.dockerfile.clone()) {
            config.set_dockerfile(path);
        }
        config.output_dir = folder(self.output_dir.clone()).or(config.output_dir.take());
        config.prune = self.prune.unwrap_or(config.prune);
        self.images.lay_over(config);
        self.webhooks.lay_over(config);
    }

    /// Returns the positions of the values that `lay_over` takes from flags.
    fn flag_places(&self, sources: &mut Sources) -> FlagPlaces {
        let mut places = FlagPlaces::default();
        let mut add = |is_given: bool, flag: &str, keys: &[&str]| {
            if is_given {
                places.add(flag, keys, sources);
            }
        };
        let has_package = self.package.iter().any(|name| !name.is_empty());
        add(has_package, "--package", &["package"]);
        add(self.version.is_some(), "--version", &["--version"]);
        add(self.channels.is_some(), "--channels", &["channels"]);
        let has_default = self.default_channel.is_some();
        add(has_default, "--default-channel", &["defaultChannel"]);
        let has_accounts = self.extra_service_accounts.is_some();
        add(
            has_accounts,
            "--extra-service-accounts",
            &["extraServiceAccounts"],
        );
        let has_volumes = self.webhooks.names_serving_volumes();
        add(has_volumes, "--serving-volume", &["servingVolumes"]);
        add(
            self.skip_range.is_some(),
            "--skip-range",
            &["csv", "skipRange"],
        );
        add(self.replaces.is_some(), "--replaces", &["csv", "replaces"]);
        let has_folder = folder(self.output_dir.clone()).is_some();
        add(has_folder, "--output-dir", &["outputDir"]);
        for old in self.images.replaced() {
            add(true, "--image", &["images", old]);
        }
        places
    }

    fn action(&self) -> Action {
        if self.stdout {
            Action::Print
        } else if self.check {
            Action::Check
        } else {
            Action::Write
        }
    }

    fn job(&self, products: Vec<BundleSpec>, other_folders: Vec<PathBuf>) -> Result<Job, Finding> {
        let action = self.action();
        let has_neither_flag = self.manifests.is_none() && self.metadata.is_none();
        let metadata_by_default = has_neither_flag && action != Action::Print;

        Ok(Job {
            products,
            other_folders,
            kustomize_dir: folder(self.kustomize_dir.clone()),
            metadata: self.metadata.unwrap_or(metadata_by_default),
            overwrite: self.overwrite.unwrap_or(true),
            action,
            transport: self.registry.transport(),
            lookup: self.images.lookup(),
            fixed_time: source_date_epoch()?,
        })
    }
}

/// Runs the job, and returns the text for standard output.
fn run_job(
    mut job: Job,
    inputs: Vec<LoadedInput>,
    findings: &FindingFlags,
    report: &mut Report,
) -> Outcome<String> {
    let finished = job.run(inputs, report)?;
    let mut output = String::new();
    for (product, done) in job.products.iter().zip(finished.products) {
        output += &done.printed;
        output += &findings.closing(closing_line(job.action, product, &done));
    }
    output += &finished.lock_diffs;
    for path in finished.written_locks {
        let path = printable(&path.to_string_lossy());
        output += &findings.closing(format!("Updated {path}\n"));
    }
    Ok(output)
}

fn swallowed_flag(flag: &str, value: &str) -> Finding {
    Code::SettingDoubtful
        .at(Pos::NONE, format!("`{flag}` takes `{value}` as its value"))
        .help(format!("give it one, or write `{flag}=` for none"))
}

/// The closing line for one bundle. It is empty where manifests or diffs are printed.
fn closing_line(action: Action, product: &BundleSpec, done: &BundleSummary) -> String {
    let folder = printable(&product.destination.folder.to_string_lossy());
    let files = count(done.files, "file");
    let changed = done.changed;
    // With the setting, a pipe may have been ignored, so say which input was used.
    let from = match &product.input {
        Some(input) if product.recipe.config.has_input() => printable(&format!(", from {input}")),
        _ => String::new(),
    };
    match action {
        Action::Print => String::new(),
        _ if changed == 0 => format!("Bundle in {folder} is up to date ({files}){from}\n"),
        Action::Check => String::new(),
        Action::Write => {
            format!("Generated bundle in {folder} ({files}, {changed} changed){from}\n")
        }
    }
}
