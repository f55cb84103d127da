//! Installs, watches and removes an operator. A diagnosis is a function of a snapshot of the
//! cluster.

mod catalog;
mod course;
mod crds;
mod diagnose;
mod evidence;
mod explain;
mod installer_account;
mod locate;
mod marks;
mod mode;
mod objects;
mod plan;
mod prompts;
#[cfg(test)]
mod recordings;
mod request;
mod rights;
mod rollback;
mod run;
mod snapshot;
mod source;
mod summary;
mod uninstall;
mod watch;

pub use explain::explain;
pub use locate::olms;
pub use request::Request;
pub use run::{Target, dry_run, install};
pub use source::{Origin, Source};
pub use uninstall::{Crds, uninstall};

use crate::cluster::Cluster;
use crate::model::olm::OlmVersion;

/// Identifies one install of an operator on a cluster.
#[derive(Clone, Debug)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Site {
    olm: OlmVersion,
    package: String,
    namespace: String,
}

impl Site {
    fn namespace(&self) -> Option<&str> {
        Some(&self.namespace)
    }

    /// Names the namespace, the context and the OLM, for the line that comes before any change.
    fn whereabouts(&self, cluster: &Cluster) -> String {
        let Site { namespace, olm, .. } = self;
        format!(
            "in namespace `{namespace}` of context `{}`, through OLM {olm}",
            cluster.context
        )
    }
}

/// The install that `explain install` or `bundle uninstall` is asked about.
#[derive(Debug)]
pub struct Query {
    pub package: String,
    /// The value of `--namespace`.
    pub namespace: Option<String>,
    pub olm: Option<OlmVersion>,
}
