//! Sorts API versions such as `v1` and `v1beta2` in Kubernetes' order of priority.

use std::cmp::Reverse;

/// A sort key for API versions: stable, beta, then alpha (each newest first), then other names.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionRank {
    numbers: Reverse<Option<Numbers>>,
    name: String,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Numbers {
    maturity: Maturity,
    major: u32,
    minor: u32,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Maturity {
    Alpha,
    Beta,
    Stable,
}

impl VersionRank {
    pub fn of(version: &str) -> VersionRank {
        VersionRank {
            numbers: Reverse(Numbers::parse(version)),
            name: version.to_owned(),
        }
    }
}

impl Numbers {
    fn parse(version: &str) -> Option<Numbers> {
        let rest = version.strip_prefix('v')?;
        if let Some((major, minor)) = rest.split_once("alpha") {
            Numbers::new(Maturity::Alpha, major, minor)
        } else if let Some((major, minor)) = rest.split_once("beta") {
            Numbers::new(Maturity::Beta, major, minor)
        } else {
            Numbers::new(Maturity::Stable, rest, "0")
        }
    }

    fn new(maturity: Maturity, major: &str, minor: &str) -> Option<Numbers> {
        Some(Numbers {
            maturity,
            major: major.parse().ok()?,
            minor: minor.parse().ok()?,
        })
    }
}

#[test]
fn versions_in_order() {
    let versions = ["v2", "v1", "v1beta2", "v1beta1", "v3alpha1", "apps/v1"];
    assert!(versions.map(VersionRank::of).is_sorted());
}
