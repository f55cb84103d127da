//! The CSV annotations in which an author says which features of OpenShift the operator supports.
//!
//! Only the author knows the answers, so bundlesmith lists the open ones and never writes one.

use std::fmt;

use super::csv::Csv;
use crate::model::view::Text;

pub const PREFIX: &str = "features.operators.openshift.io/";

#[derive(Debug)]
pub struct Claim {
    pub name: &'static str,
    pub question: &'static str,
}

/// The claims that Red Hat's certified hub and its marketplace want answered.
#[rustfmt::skip]
pub const REQUIRED: [Claim; 7] = [
    Claim { name: "disconnected", question: "does it work on a cluster with no internet?" },
    Claim { name: "fips-compliant", question: "does it use only FIPS-validated cryptography on a cluster in FIPS mode?" },
    Claim { name: "proxy-aware", question: "does it follow the cluster's proxy settings, and pass them to its workloads?" },
    Claim { name: "tls-profiles", question: "can its TLS ciphers be configured?" },
    Claim { name: "token-auth-aws", question: "can it log in to AWS with short-lived tokens?" },
    Claim { name: "token-auth-azure", question: "can it log in to Azure with short-lived tokens?" },
    Claim { name: "token-auth-gcp", question: "can it log in to Google Cloud with short-lived tokens?" },
];

/// The claims that may be left out.
pub const OPTIONAL: [&str; 3] = ["cnf", "cni", "csi"];

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{PREFIX}{}`: {}", self.name, self.question)
    }
}

impl<'a> Csv<'a> {
    pub fn claim(self, name: &str) -> Text<'a> {
        self.annotation(&format!("{PREFIX}{name}"))
    }

    pub fn unanswered_claims(self) -> Vec<&'static Claim> {
        let required = REQUIRED.iter();
        required
            .filter(|it| !self.claim(it.name).is_set())
            .collect()
    }
}

/// The lines that ask the author to answer the `open` claims.
pub fn request(open: &[&Claim]) -> Vec<String> {
    let mut lines = vec![
        "Red Hat's certified hub needs answers that only you can give. Set each to \"true\" or \"false\" \
         under `csv.annotations`:"
            .to_owned(),
    ];
    lines.extend(open.iter().map(|claim| format!("  {claim}")));
    lines
}
