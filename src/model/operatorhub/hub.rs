//! The hubs that take releases through a pull request to their repository.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hub {
    /// Its checks also stand in for those of a hub that we do not know.
    #[default]
    Community,
    #[serde(rename = "operatorhub-io")]
    OperatorHubIo,
    Certified,
    Marketplace,
}

impl Hub {
    /// Whether a package can use catalog templates, and so a `release-config.yaml`.
    pub fn has_templates(self) -> bool {
        self != Hub::OperatorHubIo
    }

    pub fn certifies(self) -> bool {
        matches!(self, Hub::Certified | Hub::Marketplace)
    }
}

impl fmt::Display for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Hub::Community => "OpenShift's community hub",
            Hub::OperatorHubIo => "OperatorHub.io",
            Hub::Certified => "Red Hat's certified hub",
            Hub::Marketplace => "Red Hat Marketplace",
        })
    }
}
