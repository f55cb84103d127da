//! Parses `olm.skipRange` as OperatorHub's pipeline does, which differs from OLM.

use semver::{Version, VersionReq};

/// A version range with npm's rules, which OperatorHub's pipeline uses. Unlike in OLM, a
/// pre-release matches only if a bound is a pre-release of the same version.
#[derive(Debug)]
pub struct NpmRange(Vec<VersionReq>);

impl NpmRange {
    pub fn parse(text: &str) -> Option<NpmRange> {
        let mut alternatives = Vec::new();
        for alternative in text.split("||") {
            let bounds: Vec<_> = alternative.trim().split(' ').map(with_sign).collect();
            alternatives.push(bounds.join(",").parse().ok()?);
        }
        Some(NpmRange(alternatives))
    }

    pub fn contains(&self, version: &Version) -> bool {
        self.0.iter().any(|it| it.matches(version))
    }
}

/// Prefixes a bare version with `=`, because the `semver` crate would read `1.0.0` as `^1.0.0`.
fn with_sign(bound: &str) -> String {
    if bound.starts_with(|c: char| c.is_ascii_digit()) {
        format!("={bound}")
    } else {
        bound.to_owned()
    }
}

#[test]
fn a_range_is_read_as_npm_reads_it() {
    for (range, version, verdict) in [
        (">=1.0.0 <1.2.0", "1.1.9", Some(true)),
        (">=1.0.0 <1.2.0 ", "1.2.0", Some(false)),
        (">=1.0.0 <1.2.0", "1.1.0-rc.1", Some(false)),
        (">=1.0.0 <1.2.0-rc.2", "1.2.0-rc.1", Some(true)),
        (">=1.1.x <1.2.0", "1.1.0", Some(true)),
        ("1.0.0 || >2.0.0", "1.0.1", Some(false)),
        ("1.0.0 || >2.0.0", "2.0.1", Some(true)),
        (">= 1.0.0", "1.1.0", None),
        ("<v1.2.0", "1.1.0", None),
    ] {
        let version = version.parse().unwrap();
        let found = NpmRange::parse(range).map(|it| it.contains(&version));
        assert_eq!(found, verdict, "{version} in {range}");
    }
}
