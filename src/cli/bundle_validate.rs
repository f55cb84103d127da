//! `bundle validate`

use std::ffi::OsString;
use std::path::PathBuf;

use super::flags::{FindingFlags, GoBool, RegistryFlags};
use crate::check::run::{self, Validation};
use crate::finding::{Outcome, Report, machine, printable};
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;

/// Check that OLM will install a bundle
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle validate ./bundle
  bundlesmith bundle validate ./bundle --select-optional suite=operatorframework \
  --select-optional name=olm-v1")]
pub struct Args {
    /// The bundle's folder or image
    #[arg(required_unless_present = "list_optional")]
    pub bundle: Option<PathBuf>,
    /// Also run the validators that a selector over `name` and `suite` selects
    #[arg(long, value_name = "SELECTOR")]
    select_optional: Vec<String>,
    /// Values for those validators, such as k8s-version=1.30
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ',', value_parser = parse_pair)]
    optional_values: Vec<(String, String)>,
    /// List the optional validators
    #[arg(long, go_bool())]
    list_optional: bool,
    /// Also run these programs, separated as in PATH
    #[arg(long, value_name = "PROGRAMS")]
    alpha_select_external: Option<OsString>,
    /// json-alpha1 prints the result on standard output, as operator-sdk does
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Accepted for operator-sdk's sake: no container engine is needed
    #[arg(short = 'b', long, value_name = "TOOL", value_parser = ["docker", "podman", "none"])]
    image_builder: Option<String>,
    #[command(flatten)]
    registry: RegistryFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    JsonAlpha1,
}

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it has no `=`")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl Args {
    /// Whether the output holds the findings, so that they are not printed again.
    pub fn prints_findings(&self) -> bool {
        self.output == Format::JsonAlpha1
    }

    pub fn run(self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        if self.list_optional {
            return Ok(run::describe());
        }

        match self.output {
            Format::Text => Ok(findings.closing(self.validate(report)?)),
            Format::JsonAlpha1 => {
                let outcome = self.validate(report);
                report.settle(outcome);
                Ok(machine::to_sdk_json(report))
            }
        }
    }

    fn validate(self, report: &mut Report) -> Outcome<String> {
        let validation = Validation {
            optional: run::select(&self.select_optional)?,
            external: self.external_programs(),
            values: self.optional_values,
            transport: self.registry.transport(),
        };
        let folder = self.bundle.unwrap_or_default();
        let mut bundle = open(&folder, Purpose::Validate, validation.transport, report)?;
        validation.run(&mut bundle, &folder, report)?;

        let name = printable(bundle.csv().name());
        Ok(format!("Bundle {name} is valid\n"))
    }

    fn external_programs(&self) -> Vec<PathBuf> {
        match &self.alpha_select_external {
            Some(list) if !list.is_empty() => std::env::split_paths(list).collect(),
            _ => Vec::new(),
        }
    }
}
