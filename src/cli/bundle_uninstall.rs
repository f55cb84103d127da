//! `bundle uninstall`

use super::cluster_flags::ClusterFlags;
use super::flags::GoBool;
use crate::finding::Outcome;
use crate::install::{self, Crds};

/// Remove an operator that `bundle install` installed, and keep users' resources
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  bundlesmith bundle uninstall widget-operator --namespace widgets")]
pub struct Args {
    /// The package's name
    package: String,
    /// Also delete the operator's CRDs, and with them users' resources in every namespace
    #[arg(long, go_bool())]
    delete_crds: bool,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl Args {
    pub fn run(self) -> Outcome<String> {
        let cluster = self.cluster.connect()?;
        let crds = if self.delete_crds {
            Crds::Deleted
        } else {
            Crds::Kept
        };
        Ok(install::uninstall(
            &cluster,
            &self.cluster.query(self.package),
            crds,
        )?)
    }
}
