//! `bundle render`

use std::path::PathBuf;

use super::flags::{RegistryFlags, distinct_names};
use crate::finding::{Outcome, Report};
use crate::inspect::render::{self, Certs, Options};
use crate::model::olm::OlmVersion;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;

/// Print the objects that OLM would create from a bundle
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle render ./bundle --namespace operators | kubectl apply --server-side -f -
  bundlesmith bundle render ./bundle --namespace operators --olm v0 --target-namespaces team-a")]
pub struct Args {
    /// The bundle's folder or image
    pub bundle: PathBuf,
    /// The namespace to install into
    #[arg(short, long)]
    namespace: String,
    /// The namespaces to watch, separated by commas [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    target_namespaces: Vec<String>,
    /// The OLM version that installs the bundle
    #[arg(long, default_value = "v1")]
    olm: OlmVersion,
    /// Where OLM v1 gets certificates
    #[arg(long, default_value = "cert-manager")]
    certs: Certs,
    /// Print a stream of YAML documents, or one List in JSON
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: Format,
    #[command(flatten)]
    registry: RegistryFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let options = Options {
            olm: self.olm,
            namespace: self.namespace,
            targets: distinct_names(self.target_namespaces),
            certs: self.certs,
        };

        let transport = self.registry.transport();
        let bundle = open(&self.bundle, Purpose::Install, transport, report)?;
        let objects = render::render(&bundle, &options, report)?;
        Ok(match self.output {
            Format::Yaml => render::to_yaml(&objects),
            Format::Json => render::to_json(objects),
        })
    }
}
