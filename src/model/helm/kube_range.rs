//! Parses a chart's `kubeVersion` range, whose `v`, `||` and spaces the `semver` crate rejects.

use regex_lite::{Captures, Regex};
use semver::Version;

const COMPARISON: &str = r"(?x)
    (?<sign> [<>=!~^]* | -\s ) \s* v?
    (?<major> \d+ ) (?: \. (?<minor> \d+ ) )? (?: \. (?<patch> \d+ ) )? (?: \. [xX*] )*
    (?<suffix> [-+] [\w.+-]+ )?";

/// The oldest Kubernetes version that `range` allows, or `None` if it has no lower bound.
pub fn oldest(range: &str) -> Option<Version> {
    let comparison = Regex::new(COMPARISON).ok()?;
    let mut starts = Vec::new();
    for alternative in range.split("||") {
        let bounds = comparison.captures_iter(alternative);
        starts.push(bounds.filter_map(|it| lower_bound(&it)).max()?);
    }
    starts.into_iter().min()
}

fn lower_bound(comparison: &Captures) -> Option<Version> {
    let number = |name| {
        let digits = comparison.name(name)?.as_str();
        digits.parse::<u32>().ok().map(u64::from)
    };
    let major = number("major")?;
    let minor = number("minor");
    let patch = number("patch");
    let named = Version::new(major, minor.unwrap_or(0), patch.unwrap_or(0));

    match comparison.name("sign")?.as_str() {
        "" | "=" | ">=" | "=>" | "~" | "~>" | "^" => Some(named),
        // `>1.21.0-0` allows 1.21.0, because a version sorts after its own pre-releases.
        ">" if comparison.name("suffix").is_some() => Some(named),
        ">" => Some(match (minor, patch) {
            (Some(minor), Some(patch)) => Version::new(major, minor, patch + 1),
            (Some(minor), None) => Version::new(major, minor + 1, 0),
            (None, _) => Version::new(major + 1, 0, 0),
        }),
        _ => None,
    }
}

#[test]
fn a_range_starts_at_its_oldest_release() {
    for (range, start) in [
        (">=1.27.0-0", Some("1.27.0")),
        (">= v1.25.3-gke.1", Some("1.25.3")),
        (">=1.22-0 <1.31.0-0", Some("1.22.0")),
        ("< 1.31, >= 1.22", Some("1.22.0")),
        (">1.21", Some("1.22.0")),
        (">1.21.0", Some("1.21.1")),
        (">1.21.0-0", Some("1.21.0")),
        ("1.24 - 1.30", Some("1.24.0")),
        ("~1.28.x || ^1.26.2", Some("1.26.2")),
        (">=1.20 !=1.25.1", Some("1.20.0")),
        ("<1.30", None),
        ("<1.20 || >=1.25", None),
        ("*", None),
    ] {
        let found = oldest(range).map(|version| version.to_string());
        assert_eq!(found.as_deref(), start, "{range}");
    }
}
