//! Flags that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Arg;
use clap::builder::BoolishValueParser;
use indexmap::IndexSet;

use crate::finding::{
    Allowed, Code, Denied, Finding, Policy, Report, Severity, machine, sarif, to_text,
};
use crate::generate::Input;
use crate::oci::registry::Transport;
use crate::project::config::{Config, WebhookPorts};
use crate::release::destination::Destination;
use crate::text::source::Pos;

/// Gives a `bool` flag Go's forms: `--flag`, `--flag=true` and `--flag=false`.
pub trait GoBool {
    fn go_bool(self) -> Self;
}

impl GoBool for Arg {
    fn go_bool(self) -> Arg {
        self.num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .value_parser(BoolishValueParser::new())
            .value_name("BOOL")
            .hide_possible_values(true)
            .hide_default_value(true)
    }
}

/// The path that a flag gives. Like operator-sdk, we ignore the empty value of `--flag=$UNSET`.
pub fn folder(value: Option<OsString>) -> Option<PathBuf> {
    value.filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The names in a list such as `--target-namespaces`, each once, and without empty ones.
pub fn distinct_names(names: Vec<String>) -> Vec<String> {
    let distinct = IndexSet::<String>::from_iter(names);
    distinct
        .into_iter()
        .filter(|name| !name.is_empty())
        .collect()
}

pub fn flags_conflict(one: &str, other: &str) -> Finding {
    Code::Usage
        .at(Pos::NONE, format!("`{one}` cannot be used with `{other}`"))
        .help("remove one of them")
}

/// The `-o` flag of a command whose only result to print is its findings.
#[derive(Debug, clap::Args)]
pub struct OutputFlag {
    /// With json, print one document with the findings on standard output; json-alpha1 is operator-sdk's form
    #[arg(id = OUTPUT, short = 'o', long = "output", value_name = "FORMAT", default_value = "text")]
    _format: Output,
}

/// The id of [`OutputFlag`], by which `Cli::run` reads it for any command.
pub const OUTPUT: &str = "findings_output";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Output {
    Text,
    Json,
    JsonAlpha1,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Read manifests from this folder, or from standard input for `-`; overrides `input`
    #[arg(long, value_name = "DIR")]
    input_dir: Option<OsString>,
    /// Like --input-dir, for use with --crds-dir
    #[arg(long, value_name = "DIR")]
    deploy_dir: Option<OsString>,
    /// Read the CRDs from this folder only
    #[arg(long, value_name = "DIR")]
    crds_dir: Option<OsString>,
}

impl InputFlags {
    /// Returns the input that the flags name, if any is given.
    pub fn input(&self, report: &mut Report) -> Result<Option<Input>, Finding> {
        let dirs = [&self.input_dir, &self.deploy_dir, &self.crds_dir];
        match dirs.map(|dir| folder(dir.clone())) {
            [Some(_), Some(_), _] => Err(flags_conflict("--input-dir", "--deploy-dir")),
            [Some(_), _, Some(_)] => Err(flags_conflict("--input-dir", "--crds-dir")),
            [Some(only), None, None] if only.as_os_str() == "-" => Ok(Some(Input::Stdin)),
            [Some(only), None, None] | [None, Some(only), None] => Ok(Some(Input::Folder(only))),
            [None, Some(deploy), Some(crds)] => Ok(Some(Input::Split { deploy, crds })),
            [None, None, Some(crds)] => {
                report.add(crds_dir_alone());
                Ok(Some(Input::Folder(crds)))
            }
            [None, None, None] => Ok(None),
        }
    }
}

fn crds_dir_alone() -> Finding {
    let cause = "`--crds-dir` is given without `--deploy-dir`, so no other input is read";
    Code::SettingDoubtful
        .at(Pos::NONE, cause)
        .help("add `--deploy-dir`")
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Webhooks")]
pub struct WebhookFlags {
    /// Which port a webhook's `containerPort` names [default: service]
    #[arg(long, value_name = "WHICH")]
    webhook_ports: Option<WebhookPorts>,
    /// Mount OLM's certificate where the input mounts its own, and drop the input's certificates
    #[arg(long, go_bool())]
    adopt_certs: Option<bool>,
    /// The volume that holds a server's certificate, if it cannot be detected, or `none`
    #[arg(long, value_name = "[DEPLOYMENT/]VOLUME", value_delimiter = ',')]
    serving_volume: Option<Vec<String>>,
}

impl WebhookFlags {
    pub fn names_serving_volumes(&self) -> bool {
        self.serving_volume.is_some()
    }

    pub fn lay_over(&self, config: &mut Config) {
        config.webhook_ports = self.webhook_ports.or(config.webhook_ports);
        config.adopt_certs = self.adopt_certs.or(config.adopt_certs);
        if let Some(volumes) = &self.serving_volume {
            config.serving_volumes.clone_from(volumes);
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct DestinationArgs {
    /// The image's name and tag
    #[arg(required_unless_present = "oci_layout")]
    image: Option<String>,
    /// Write the image to this folder, and push nothing
    #[arg(long, value_name = "DIR")]
    oci_layout: Option<PathBuf>,
}

impl DestinationArgs {
    pub fn destination(self) -> Destination {
        match self.oci_layout {
            Some(folder) => Destination::Layout {
                folder,
                image: self.image,
            },
            None => Destination::Registry {
                image: self.image.expect("clap requires one of the two"),
            },
        }
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Registries")]
pub struct RegistryFlags {
    /// Reach registries over plain HTTP where they offer it
    #[arg(long, go_bool())]
    use_http: bool,
    /// Accept any certificate from a registry
    #[arg(long, go_bool())]
    skip_tls_verify: bool,
}

impl RegistryFlags {
    pub fn transport(self) -> Transport {
        match (self.use_http, self.skip_tls_verify) {
            (true, true) => Transport::HttpOrUnverified,
            (true, false) => Transport::Http,
            (false, true) => Transport::HttpsUnverified,
            (false, false) => Transport::Https,
        }
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Findings")]
pub struct FindingFlags {
    /// Turn the findings with this code into notes; with :Kind/name, only those about that object
    #[arg(long, global = true, value_name = "CODE[:Kind/name]")]
    #[arg(value_delimiter = ',')]
    allow: Vec<Allowed>,
    /// Turn the findings with this code into errors; `warnings` stands for every warning
    #[arg(long, global = true, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<Denied>,
    /// Also show notes: what was left out or changed as expected
    #[arg(long, global = true, go_bool())]
    pub verbose: bool,
    /// Print no progress or closing lines; findings and the output that you asked for stay
    #[arg(short, long, global = true, go_bool())]
    pub quiet: bool,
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
    /// Returns a command's closing lines, or nothing under `--quiet`.
    pub fn closing(&self, lines: String) -> String {
        if self.quiet { String::new() } else { lines }
    }

    /// Whether lines of progress would be unwanted, or would spoil what a program reads.
    pub fn hides_progress(&self) -> bool {
        self.quiet
            || matches!(
                self.message_format,
                MessageFormat::Json | MessageFormat::Sarif
            )
    }

    pub fn policy(&self) -> Policy {
        Policy {
            allow: self.allow.clone(),
            deny: self.deny.clone(),
        }
    }

    pub fn least_severity_shown(&self) -> Severity {
        if self.verbose {
            Severity::Note
        } else {
            Severity::Warning
        }
    }

    pub fn render(&self, report: &Report) -> String {
        let least = self.least_severity_shown();
        match self.message_format {
            MessageFormat::Text => {
                let mut text = to_text(report, least);
                for remark in &report.remarks {
                    text += &self.closing(format!("{remark}\n"));
                }
                text
            }
            MessageFormat::Json => machine::to_json(report, least),
            MessageFormat::Sarif => {
                let working_folder = std::env::current_dir().unwrap_or_default();
                sarif::to_sarif(report, least, &working_folder)
            }
            MessageFormat::Github => machine::to_github(report, least),
        }
    }
}
