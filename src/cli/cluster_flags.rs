//! The flags of the commands that talk to a cluster.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::SignedDuration;

use crate::cluster::{Choice, Cluster};
use crate::finding::Finding;
use crate::install::Query;
use crate::model::olm::OlmVersion;

const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterFlags {
    /// The kubeconfig file [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context [default: its current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// The operator's namespace [default: the context's]
    #[arg(short, long)]
    namespace: Option<String>,
    /// Which OLM to use, where the cluster has both
    #[arg(long)]
    pub olm: Option<OlmVersion>,
    /// How long to wait at most, such as 90s or 10m
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse_timeout)]
    timeout: Duration,
}

impl ClusterFlags {
    pub fn choice(&self) -> Choice {
        // kubectl ignores the empty value of `--flag=$UNSET`.
        Choice {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone().filter(|name| !name.is_empty()),
        }
    }

    pub fn namespace(&self) -> Option<String> {
        self.namespace.clone().filter(|name| !name.is_empty())
    }

    pub fn connect(&self) -> Result<Cluster, Finding> {
        self.choice().connect(Instant::now() + self.timeout)
    }

    pub fn query(self, package: String) -> Query {
        Query {
            package,
            namespace: self.namespace(),
            olm: self.olm,
        }
    }
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse::<SignedDuration>()
        .ok()
        .and_then(|it| Duration::try_from(it).ok());
    let usable = duration.filter(|it| !it.is_zero() && *it <= LONGEST_TIMEOUT);
    usable.ok_or("write a time of up to 24h with its unit, like `90s` or `10m`")
}
