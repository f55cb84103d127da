//! Versions of Kubernetes, and which of them a bundle targets.

use std::fmt;

/// A major and minor version of Kubernetes, such as 1.30. OpenShift's have the same form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KubeVersion {
    major: u32,
    minor: u32,
}

impl KubeVersion {
    pub const fn new(major: u32, minor: u32) -> KubeVersion {
        KubeVersion { major, minor }
    }

    /// Parses a version such as `1`, `1.30` or `v1.30.2`, ignoring the patch number.
    pub fn parse(text: &str) -> Option<KubeVersion> {
        let mut numbers = text.trim().trim_start_matches('v').split('.');
        let major = numbers.next()?.parse().ok()?;
        let minor = match numbers.next() {
            Some(number) => number.parse().ok()?,
            None => 0,
        };
        Some(KubeVersion { major, minor })
    }
}

impl fmt::Display for KubeVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The Kubernetes versions that a bundle targets. If neither field is set, no feature is too new.
#[derive(Clone, Copy, Debug, Default)]
pub struct KubeTarget {
    /// The version that the user gave with `--optional-values k8s-version`.
    pub named: Option<KubeVersion>,
    /// The CSV's `minKubeVersion`.
    pub least: Option<KubeVersion>,
}

/// A targeted version of Kubernetes that is too old for a feature that the bundle uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TooOld {
    /// The user named this version with `k8s-version`, so the bundle certainly fails.
    Named(KubeVersion),
    /// `minKubeVersion` allows this version, but the bundle works only on later ones.
    Admitted(KubeVersion),
}

impl KubeTarget {
    /// Returns the targeted version if it is older than `since`. `named` overrides `least`.
    pub fn older_than(self, since: KubeVersion) -> Option<TooOld> {
        match (self.named, self.least) {
            (Some(named), _) if named < since => Some(TooOld::Named(named)),
            (None, Some(least)) if least < since => Some(TooOld::Admitted(least)),
            _ => None,
        }
    }
}
