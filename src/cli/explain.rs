//! The commands `explain`, `explain webhooks` and `explain install`.

use clap::ValueEnum;

use super::cluster_flags::ClusterFlags;
use super::flags::{GoBool, InputFlags, WebhookFlags};
use crate::finding::{Code, Outcome, Report, manual, nearest};
use crate::generate::{Input, Patcher, parse_version};
use crate::inspect::{diff::Rule, wiring};
use crate::install;
use crate::project::config::{Config, Fill};

/// Explain a finding's code, a rule of `bundle diff`, how the webhooks are wired, or an install
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith explain                         # list the codes and rules
  bundlesmith explain webhook-no-deployment")]
pub struct Args {
    /// The code in a finding's brackets, or a rule of `bundle diff`
    #[arg(value_name = "CODE", value_parser = page_named)]
    page: Option<String>,
    #[command(subcommand)]
    pub topic: Option<Topic>,
}

#[derive(Debug, clap::Subcommand)]
pub enum Topic {
    Webhooks(Webhooks),
    Install(Install),
}

/// Say whether an operator on a cluster works and if not why, whoever installed it; change nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  bundlesmith explain install widget-operator --namespace widgets")]
pub struct Install {
    /// The package's name
    package: String,
    #[command(flatten)]
    cluster: ClusterFlags,
}

/// Show the Service, selector, Deployment, port and certificate of each webhook and API service
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  helm template widget ./chart | bundlesmith explain webhooks
  bundlesmith explain webhooks --input-dir deploy -o mermaid")]
pub struct Webhooks {
    /// What to print
    #[arg(short, long, value_name = "FORMAT", default_value = "tree")]
    output: Format,
    #[command(flatten)]
    webhooks: WebhookFlags,
    #[command(flatten)]
    input: InputFlags,
    /// The version that placeholders in the settings stand for
    #[arg(short, long)]
    version: Option<String>,
    // These flags are accepted and ignored, so that a Makefile can pass the same flags as to
    // `generate bundle`.
    #[arg(
        long = "package",
        hide = true,
        aliases = ["channels", "default-channel", "extra-service-accounts"]
    )]
    _values: Vec<String>,
    #[arg(long = "overwrite", hide = true, go_bool())]
    _switches: Option<bool>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Tree,
    Json,
    Mermaid,
}

impl Args {
    pub fn page(&self) -> String {
        self.page.clone().unwrap_or_else(index)
    }
}

/// Every finding code and every rule of `bundle diff`, one on each line.
fn index() -> String {
    let mut index = manual::index();
    for &rule in Rule::value_variants() {
        index += &format!("{:30}{}\n", rule.name(), rule_level(rule));
    }
    index
}

fn rule_level(rule: Rule) -> String {
    format!("Rule of `bundle diff`, under \"{}\".", rule.level().title())
}

/// The page of a finding code or of a rule of `bundle diff`. No name is both.
fn page_named(name: &str) -> Result<String, String> {
    if let Ok(code) = name.parse() {
        return Ok(manual::page(code));
    }
    if let Ok(rule) = Rule::from_str(name, false) {
        let level = rule_level(rule);
        let sentences = rule.meaning().replace(". ", ".\n");
        return Ok(format!("{name}\n\n{level}\n{sentences}\n"));
    }

    let codes = Code::ALL.iter().map(|code| code.name());
    let rules = Rule::value_variants().iter().map(|rule| rule.name());
    let hint = match nearest(name, codes.chain(rules)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`bundlesmith explain` lists them".to_owned(),
    };
    Err(format!("no finding code or rule has that name; {hint}"))
}

impl Install {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let cluster = self.cluster.connect()?;
        install::explain(&cluster, &self.cluster.query(self.package), report)
    }
}

impl Webhooks {
    pub fn run(self, mut config: Config, report: &mut Report) -> Outcome<String> {
        self.webhooks.lay_over(&mut config);
        if let Some(version) = parse_version(self.version.as_deref())? {
            config.fill(&version);
        }
        let input = Input::choose(self.input.input(report)?, &config)?;
        let objects = input.read(&[config.bundle_dir()], report)?;
        let patches = config.read_patches(&mut report.sources)?;
        let objects = Patcher::new(&patches).patch_input(objects, report)?;

        let wires = wiring::trace(objects, &config, &report.sources);
        Ok(match self.output {
            Format::Tree => wiring::tree(&wires),
            Format::Json => wiring::json(&wires),
            Format::Mermaid => wiring::mermaid(&wires),
        })
    }
}
