//! Flags that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Arg;
use clap::builder::BoolishValueParser;

use crate::finding::{
    Allowed, Code, Denied, Finding, Policy, Report, Severity, machine, sarif, say, to_text,
};
use crate::generate::Input;
use crate::generate::resolve::webhooks::WebhookPorts;
use crate::oci::registry::Transport;
use crate::project::config::Config;
use crate::text::source::Pos;

/// Gives a `bool` flag Go's forms: `--flag`, `--flag=true` and `--flag=false`.
pub trait GoBool {
    fn go_bool(self) -> Self;
}

impl GoBool for Arg {
    fn go_bool(self) -> Arg {
        let optional_value = self
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true");
        optional_value
            .value_parser(BoolishValueParser::new())
            .value_name("BOOL")
            .hide_possible_values(true)
    }
}

/// A folder's flag. As for operator-sdk, an empty value is none, which is what an unset variable gives.
pub fn folder(value: Option<OsString>) -> Option<PathBuf> {
    value.filter(|path| !path.is_empty()).map(PathBuf::from)
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Read manifests from this folder, not from standard input
    #[arg(long, value_name = "DIR")]
    input_dir: Option<OsString>,
    /// Like --input-dir, for use with --crds-dir
    #[arg(long, value_name = "DIR")]
    deploy_dir: Option<OsString>,
    /// Read the CRDs from this folder alone
    #[arg(long, value_name = "DIR")]
    crds_dir: Option<OsString>,
}

impl InputFlags {
    pub fn input(self, report: &mut Report) -> Result<Input, Finding> {
        match (
            folder(self.input_dir),
            folder(self.deploy_dir),
            folder(self.crds_dir),
        ) {
            (None, None, None) => Ok(Input::Stdin),
            (Some(folder), None, None) | (None, Some(folder), None) => Ok(Input::Folder(folder)),
            (None, Some(deploy), Some(crds)) => Ok(Input::Split { deploy, crds }),
            (Some(_), Some(_), _) => Err(say::flags_conflict(
                Pos::NONE,
                "--input-dir",
                "--deploy-dir",
            )),
            (Some(_), None, Some(_)) => {
                Err(say::flags_conflict(Pos::NONE, "--input-dir", "--crds-dir"))
            }
            (None, None, Some(crds)) => {
                let cause =
                    "`--crds-dir` is given without `--deploy-dir`, so no other input is read";
                report.add(
                    Code::SettingDoubtful
                        .at(Pos::NONE, cause)
                        .help("add `--deploy-dir`"),
                );
                Ok(Input::Folder(crds))
            }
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
    #[arg(long, global = true, go_bool())]
    verbose: Option<bool>,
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
    pub fn is_verbose(&self) -> bool {
        self.verbose == Some(true)
    }

    pub fn policy(&self) -> Policy {
        Policy {
            allow: self.allow.clone(),
            deny: self.deny.clone(),
        }
    }

    pub fn render(&self, report: &Report) -> String {
        let least = if self.is_verbose() {
            Severity::Note
        } else {
            Severity::Warning
        };
        match self.message_format {
            MessageFormat::Text => to_text(report, least),
            MessageFormat::Json => machine::to_json(report, least),
            MessageFormat::Sarif => {
                sarif::to_sarif(report, least, &std::env::current_dir().unwrap_or_default())
            }
            MessageFormat::Github => machine::to_github(report, least),
        }
    }
}
