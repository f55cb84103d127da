//! `bundle validate`

use std::ffi::OsString;
use std::path::PathBuf;

use super::flags::{FindingFlags, GoBool, OutputFlag, RegistryFlags};
use crate::check::run::{self, Validation};
use crate::finding::{Outcome, Report, printable};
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
    /// Also run the optional validators that match this label selector on `name` and `suite`
    #[arg(long, value_name = "SELECTOR")]
    select_optional: Vec<String>,
    /// Values for the optional validators, such as k8s-version=1.30
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ',', value_parser = parse_pair)]
    optional_values: Vec<(String, String)>,
    /// List the optional validators
    #[arg(long, go_bool())]
    pub list_optional: bool,
    /// Also run these programs as validators, separated as in PATH
    #[arg(long, value_name = "PROGRAMS")]
    alpha_select_external: Option<OsString>,
    #[command(flatten)]
    _output: OutputFlag,
    /// Ignored, and accepted only because operator-sdk has it: no container engine is needed
    #[arg(short = 'b', long, value_name = "TOOL", value_parser = ["docker", "podman", "none"])]
    image_builder: Option<String>,
    #[command(flatten)]
    registry: RegistryFlags,
}

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it has no `=`")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl Args {
    pub fn run(self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        if self.list_optional {
            return Ok(run::describe());
        }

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
        Ok(findings.closing(format!("Bundle {name} is valid\n")))
    }

    fn external_programs(&self) -> Vec<PathBuf> {
        match &self.alpha_select_external {
            Some(list) if !list.is_empty() => std::env::split_paths(list).collect(),
            _ => Vec::new(),
        }
    }
}
