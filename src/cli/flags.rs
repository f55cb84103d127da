//! Flags that several commands share.

use std::path::PathBuf;

use clap::Arg;
use clap::builder::BoolishValueParser;

use crate::config::Config;
use crate::finding::{Allowed, Denied, Policy, Report, Severity, machine, to_text};
use crate::generate::Input;
use crate::registry::Transport;
use crate::resolve::webhooks::WebhookPorts;

/// Gives a `bool` flag Go's forms: `--flag`, `--flag=true` and `--flag=false`.
pub trait GoBool {
    fn go_bool(self) -> Self;
}

impl GoBool for Arg {
    fn go_bool(self) -> Arg {
        let optional_value = self.num_args(0..=1).require_equals(true).default_missing_value("true");
        optional_value.value_parser(BoolishValueParser::new()).value_name("BOOL").hide_possible_values(true)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Read manifests from this folder, not from standard input
    #[arg(long, value_name = "DIR", conflicts_with_all = ["deploy_dir", "crds_dir"])]
    input_dir: Option<PathBuf>,
    /// Like --input-dir, for use with --crds-dir
    #[arg(long, value_name = "DIR")]
    deploy_dir: Option<PathBuf>,
    /// Read the CRDs from this folder alone
    #[arg(long, value_name = "DIR", requires = "deploy_dir")]
    crds_dir: Option<PathBuf>,
}

impl From<InputFlags> for Input {
    fn from(flags: InputFlags) -> Input {
        match (flags.input_dir.or(flags.deploy_dir), flags.crds_dir) {
            (Some(deploy), Some(crds)) => Input::Split { deploy, crds },
            (Some(folder), None) => Input::Folder(folder),
            (None, _) => Input::Stdin,
        }
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Webhooks")]
pub struct WebhookFlags {
    /// Which port a webhook's `containerPort` names [default: service]
    #[arg(long, value_name = "WHICH")]
    webhook_ports: Option<WebhookPorts>,
    /// Serve OLM's certificate from the volumes that hold the input's own, and drop those
    #[arg(long, go_bool())]
    adopt_certs: Option<bool>,
    /// The volume that holds a server's certificate, where that is not clear; or `none`
    #[arg(long, value_name = "[DEPLOYMENT/]VOLUME", value_delimiter = ',')]
    serving_volume: Option<Vec<String>>,
}

impl WebhookFlags {
    pub fn lay_over(&self, config: &mut Config) {
        config.webhook_ports = self.webhook_ports.or(config.webhook_ports);
        config.adopt_certs = self.adopt_certs.or(config.adopt_certs);
        if let Some(volumes) = &self.serving_volume {
            config.serving_volumes.clone_from(volumes);
        }
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Registries")]
pub struct RegistryFlags {
    /// Reach registries over plain HTTP
    #[arg(long, go_bool())]
    use_http: Option<bool>,
    /// Accept any certificate from a registry
    #[arg(long, go_bool())]
    skip_tls_verify: Option<bool>,
}

impl RegistryFlags {
    pub fn transport(self) -> Transport {
        match (self.use_http, self.skip_tls_verify) {
            (Some(true), _) => Transport::Http,
            (_, Some(true)) => Transport::HttpsUnverified,
            _ => Transport::Https,
        }
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Findings")]
pub struct FindingFlags {
    /// Turn a finding into a note
    #[arg(long, global = true, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Allowed>,
    /// Turn a finding, or all `warnings`, into errors
    #[arg(long, global = true, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<Denied>,
    /// Also show notes: what was left out or changed as expected
    #[arg(long, global = true)]
    pub verbose: bool,
    /// How findings are printed on standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    message_format: MessageFormat,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum MessageFormat {
    Text,
    Json,
    Sarif,
    Github,
}

impl FindingFlags {
    pub fn policy(&self) -> Policy {
        Policy { allow: self.allow.clone(), deny: self.deny.clone() }
    }

    pub fn render(&self, report: &Report) -> String {
        let format = match self.message_format {
            MessageFormat::Text => to_text,
            MessageFormat::Json => machine::to_json,
            MessageFormat::Sarif => machine::to_sarif,
            MessageFormat::Github => machine::to_github,
        };
        format(report, if self.verbose { Severity::Note } else { Severity::Warning })
    }
}
