//! `catalog path`

use std::path::PathBuf;

use semver::Version;

use crate::finding::{Outcome, Report};
use crate::inspect::upgrade_path::Cluster;
use crate::model::catalog::select::parse_version;
use crate::model::olm::OlmVersion;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog path ./catalog --from 1.0.0 --olm v1")]
pub struct Args {
    /// The catalog's folder, or a basic template
    catalog: PathBuf,
    /// The name or version of the release that the cluster runs
    #[arg(long, value_name = "RELEASE", required_unless_present = "from_version")]
    from: Option<String>,
    /// The version that the cluster runs, if the catalog no longer has that release
    #[arg(long, value_name = "VERSION", value_parser = parse_version)]
    from_version: Option<Version>,
    /// The cluster's OLM version
    #[arg(long, value_name = "VERSION", default_value = "v0")]
    olm: OlmVersion,
    /// The channel that the cluster follows [default: under v0 the default channel, under v1 all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    channel: Vec<String>,
    /// The package, if the catalog has several that fit
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let cluster = Cluster {
            olm: self.olm,
            package: self.package.as_deref(),
            release: self.from.as_deref(),
            version: self.from_version.as_ref(),
            channels: &self.channel,
        };
        cluster.path(&self.catalog, report)
    }
}
