//! Versions of OpenShift, and the ranges in `com.redhat.openshift.versions`.

use std::fmt;
use std::path::Path;

use crate::model::kube::version::KubeVersion;

/// A major and minor version of OpenShift, which prints as `4.16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OpenShiftVersion {
    major: u16,
    minor: u16,
}

impl OpenShiftVersion {
    pub const fn new(major: u16, minor: u16) -> OpenShiftVersion {
        OpenShiftVersion { major, minor }
    }

    /// Parses a version such as `v4.16`, `4.16` or `v4.16.2`. A bare `v4` means 4.0.
    pub fn parse(text: &str) -> Option<OpenShiftVersion> {
        let text = text.trim();
        let [major, minor, _] = numbers(text.strip_prefix('v').unwrap_or(text))?;
        Some(OpenShiftVersion { major, minor })
    }

    /// Finds the version in a catalog's path, as in `catalogs/v4.16`, `catalogs/v4.16/widget` and
    /// `v4.16.yaml`. Folders further up are ignored, as they may be named after anything.
    pub fn in_path(path: &Path) -> Option<OpenShiftVersion> {
        let mut last_two = path.iter().rev().take(2).filter_map(|name| name.to_str());
        last_two.find_map(|name| {
            let mut endings = [".yaml", ".yml", ".json"].into_iter();
            let stem = endings.find_map(|ending| name.strip_suffix(ending));
            let minor = stem.unwrap_or(name).strip_prefix("v4.")?.parse().ok()?;
            Some(OpenShiftVersion::new(4, minor))
        })
    }

    /// The versions of OpenShift 4, oldest first, including future ones up to 4.99.
    pub fn all() -> impl Iterator<Item = OpenShiftVersion> {
        (1..100).map(|minor| OpenShiftVersion::new(4, minor))
    }

    /// The version of Kubernetes that this version of OpenShift 4 is built on.
    pub fn kubernetes(self) -> KubeVersion {
        // OpenShift 4.2 has Kubernetes 1.14 and 4.3 has 1.16, so the offset grows by one there.
        let lead = if self.minor < 3 { 12 } else { 13 };
        KubeVersion::new(1, u32::from(self.minor) + lead)
    }
}

impl fmt::Display for OpenShiftVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Parses one to three numbers separated by dots, without leading zeros. A missing number is 0.
pub fn numbers(text: &str) -> Option<[u16; 3]> {
    let mut numbers = [0; 3];
    for (index, part) in text.split('.').enumerate() {
        let number: u16 = part.parse().ok()?;
        if number.to_string() != part {
            return None;
        }
        *numbers.get_mut(index)? = number;
    }
    Some(numbers)
}

/// The versions of OpenShift that a bundle is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenShiftRange {
    /// The bundle has no version annotation, so it is for every OpenShift version.
    All,
    /// This version and all later ones, written `v4.15` or in the outdated form `v4.5,v4.6`.
    From(OpenShiftVersion),
    /// Exactly one version, written `=v4.16`.
    Only(OpenShiftVersion),
    /// An inclusive range of versions, written `v4.13-v4.16`.
    Between(OpenShiftVersion, OpenShiftVersion),
}

impl OpenShiftRange {
    /// Examples of the valid forms, for use in a finding.
    pub const FORMS: &str = "like `v4.14`, `=v4.14` or `v4.14-v4.18`";

    pub fn parse(text: &str) -> Option<OpenShiftRange> {
        let version = OpenShiftVersion::parse;
        if text.is_empty() {
            return Some(OpenShiftRange::All);
        }
        if let Some((first, last)) = text.split_once('-') {
            return Some(OpenShiftRange::Between(version(first)?, version(last)?));
        }
        if let Some(only) = text.trim().strip_prefix('=') {
            return version(only).map(OpenShiftRange::Only);
        }
        let listed: Option<Vec<_>> = text.split(',').map(version).collect();
        listed?.into_iter().min().map(OpenShiftRange::From)
    }

    /// Whether this range contains every version in `other`.
    pub fn includes(self, other: OpenShiftRange) -> bool {
        let lowest = OpenShiftVersion::new(0, 0);
        let highest = OpenShiftVersion::new(u16::MAX, u16::MAX);
        let (first, last) = match other {
            OpenShiftRange::All => (lowest, highest),
            OpenShiftRange::From(first) => (first, highest),
            OpenShiftRange::Only(only) => (only, only),
            OpenShiftRange::Between(first, last) => (first, last),
        };
        self.contains(first) && self.contains(last)
    }

    /// The newest version in the range, or `None` if the range has no end.
    pub fn last(self) -> Option<OpenShiftVersion> {
        match self {
            OpenShiftRange::Only(last) | OpenShiftRange::Between(_, last) => Some(last),
            OpenShiftRange::All | OpenShiftRange::From(_) => None,
        }
    }

    pub fn contains(self, version: OpenShiftVersion) -> bool {
        match self {
            OpenShiftRange::All => true,
            OpenShiftRange::From(first) => first <= version,
            OpenShiftRange::Only(only) => only == version,
            OpenShiftRange::Between(first, last) => (first..=last).contains(&version),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minors_in(text: &str) -> Option<Vec<u16>> {
        let range = OpenShiftRange::parse(text)?;
        let is_in = |minor: &u16| range.contains(OpenShiftVersion::new(4, *minor));
        Some((8..=12).filter(is_in).collect())
    }

    #[test]
    fn each_form_of_a_range_is_read() {
        assert_eq!(minors_in(""), Some(vec![8, 9, 10, 11, 12]));
        assert_eq!(minors_in("v4.10"), Some(vec![10, 11, 12]));
        assert_eq!(minors_in("4.11.3"), Some(vec![11, 12]));
        assert_eq!(minors_in("=v4.9"), Some(vec![9]));
        assert_eq!(minors_in("v4.9 - v4.11"), Some(vec![9, 10, 11]));
        assert_eq!(minors_in("v4.11,v4.10"), Some(vec![10, 11, 12]));
        for text in [
            ">=4.9",
            "v4.9-",
            "=v4.9-v4.10",
            "v4.09",
            "v4.9.0.1",
            "v4.+9",
            " ",
        ] {
            assert_eq!(minors_in(text), None, "{text}");
        }
    }

    #[test]
    fn only_the_end_of_a_path_names_a_version() {
        let in_path = |path: &str| OpenShiftVersion::in_path(Path::new(path));
        for path in ["v4.16", "a/v4.16/", "v4.16/widget", "a/v4.16.yaml"] {
            assert_eq!(in_path(path), Some(OpenShiftVersion::new(4, 16)), "{path}");
        }
        for path in ["catalog", "v1.2", "v4.16.2", "4.16", "v4.16/a/catalog"] {
            assert_eq!(in_path(path), None, "{path}");
        }
    }

    #[test]
    fn no_version_is_built_on_1_15() {
        let built_on = |minor| OpenShiftVersion::new(4, minor).kubernetes().to_string();
        assert_eq!([2, 3, 17].map(built_on), ["1.14", "1.16", "1.30"]);
    }
}
