//! The flags that say what goes into a bundle, which `generate bundle` and `release` share.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use super::flags::{GoBool, InputFlags, RegistryFlags, WebhookFlags, flags_conflict, folder};
use super::image_flags::ImageFlags;
use super::settings::SettingFlags;
use crate::finding::{Code, Finding, Outcome, Policy, Report, Variant};
use crate::generate::output::destination::Destination;
use crate::generate::{Action, BundleSpec, Job, Recipe, source_date_epoch};
use crate::model::olm::channels::bare_name;
use crate::project::config::{Config, FlagPlaces, Settings};
use crate::project::scaffold::Project;
use crate::text::source::{Pos, Sources};

#[derive(Debug, clap::Args)]
pub struct BundleFlags {
    /// The package's name [default: `projectName` in PROJECT]
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// The bundle's channels, separated by commas [default: alpha]
    #[arg(
        long,
        alias = "channel",
        value_name = "NAMES",
        allow_hyphen_values = true
    )]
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
    pub all_variants: bool,
    /// Remove the manifests that are no longer generated
    #[arg(long, go_bool(), help_heading = "Output")]
    prune: Option<bool>,
}

/// The bundles that a run is to build.
pub struct Wanted<'a> {
    /// The variants' names. `None` stands for the shared settings alone.
    pub variants: &'a [Option<&'a str>],
    pub version: Option<&'a str>,
    pub has_manifests: bool,
    /// The `--allow` and `--deny` flags, which come before each variant's settings.
    pub flag_policy: &'a Policy,
}

impl BundleFlags {
    pub fn names_folder(&self) -> bool {
        folder(self.output_dir.clone()).is_some()
    }

    pub fn check_conflicts(&self, flags: &SettingFlags) -> Result<(), Finding> {
        let for_one_bundle = [
            ("--variant", flags.variant.is_some()),
            ("--output-dir", self.names_folder()),
            ("--dockerfile", folder(self.dockerfile.clone()).is_some()),
        ];
        for (flag, is_given) in for_one_bundle {
            if is_given && self.all_variants {
                return Err(flags_conflict("--all-variants", flag));
            }
        }
        Ok(())
    }

    pub fn config(&self, variant: Option<&str>, settings: &Settings) -> Config {
        let mut config = settings.config(variant);
        self.lay_over(&mut config);
        config
    }

    pub fn products(
        &self,
        wanted: &Wanted,
        settings: &Settings,
        report: &mut Report,
    ) -> Outcome<Vec<BundleSpec>> {
        let project = Project::read(&mut report.sources)?;
        let version = wanted.version;

        let flag_places = self.flag_places(version.is_some(), &mut report.sources);
        let has_manifests = wanted.has_manifests;
        let flag_input = if has_manifests {
            self.input.input(report)?
        } else {
            None
        };

        let mut products = Vec::new();
        for &name in wanted.variants {
            let mut config = self.config(name, settings);
            config.place_flags(&flag_places);
            let mut policy = wanted.flag_policy.clone();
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

    pub fn unused_flag_finding(&self, products: &[BundleSpec]) -> Option<Finding> {
        let pins_images = products.iter().any(|it| it.recipe.config.use_image_digests);
        self.images.unused_flag_finding().filter(|_| !pins_images)
    }

    /// Returns a job that writes the manifests and the metadata of `products`.
    pub fn job(
        &self,
        products: Vec<BundleSpec>,
        other_folders: Vec<PathBuf>,
    ) -> Result<Job, Finding> {
        Ok(Job {
            products,
            other_folders,
            kustomize_dir: folder(self.kustomize_dir.clone()),
            metadata: true,
            overwrite: true,
            action: Action::Write,
            transport: self.registry.transport(),
            lookup: self.images.lookup(),
            fixed_time: source_date_epoch()?,
        })
    }

    /// Warns of `--channels $UNSET --next`, where `--next` becomes the value, as in operator-sdk.
    pub fn report_swallowed_flags(&self, report: &mut Report) {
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
    fn flag_places(&self, has_version: bool, sources: &mut Sources) -> FlagPlaces {
        let mut places = FlagPlaces::default();
        let mut add = |is_given: bool, flag: &str, keys: &[&str]| {
            if is_given {
                places.add(flag, keys, sources);
            }
        };
        let has_package = self.package.iter().any(|name| !name.is_empty());
        add(has_package, "--package", &["package"]);
        add(has_version, "--version", &["--version"]);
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
}

fn swallowed_flag(flag: &str, value: &str) -> Finding {
    Code::SettingDoubtful
        .at(Pos::NONE, format!("`{flag}` takes `{value}` as its value"))
        .help(format!("give it one, or write `{flag}=` for none"))
}
