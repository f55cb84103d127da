//! Orders the releases of a package from oldest to newest.

use std::collections::HashMap;

use semver::{BuildMetadata, Prerelease, Version};

use super::{BundleBlob, Package};
use crate::model::olm::csv::Csv;
use crate::model::view::Text;

/// How many numbers in a release's name are tried as the start of its version before giving up.
const MOST_NUMBERS_IN_A_NAME: usize = 8;

/// A sort key that orders releases as OLM v1 does: by version, and then by rebuild.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub version: Version,
    /// The rebuild number, from `release` or else the build metadata. `None` for a first build.
    rebuild: Option<Prerelease>,
}

impl Rank {
    pub fn of_version(mut version: Version) -> Rank {
        let build = std::mem::replace(&mut version.build, BuildMetadata::EMPTY);
        Rank {
            version,
            rebuild: rebuild_named(&build),
        }
    }

    pub fn of(release: BundleBlob) -> Option<Rank> {
        Some(Rank::of_build(
            release.version()?,
            release.identity()?.release(),
        ))
    }

    pub fn of_csv(csv: Csv) -> Option<Rank> {
        Some(Rank::of_build(csv.version()?, csv.release()))
    }

    fn of_build(version: Version, release: Text) -> Rank {
        let mut rank = Rank::of_version(version);
        if let Some(rebuild) = release.non_empty() {
            rank.rebuild = rebuild_named(rebuild);
        }
        rank
    }
}

fn rebuild_named(text: &str) -> Option<Prerelease> {
    Prerelease::new(text).ok().filter(|it| !it.is_empty())
}

/// Parses the version at the end of a release name like `widget.v1.2.3`.
pub fn version_in_name(name: &str) -> Option<Version> {
    let starts = name.match_indices(|c: char| c.is_ascii_digit());
    let numbers = starts.filter(|(at, _)| name[..*at].ends_with(['v', '.', '-']));
    let mut first_numbers = numbers.take(MOST_NUMBERS_IN_A_NAME);
    first_numbers.find_map(|(at, _)| name[at..].parse().ok())
}

/// The sort key (`Rank`) of each of a package's releases, by release name.
#[derive(Debug, Default)]
pub struct Ranks(HashMap<String, Rank>);

impl Ranks {
    pub fn of(package: &Package) -> Ranks {
        let mut ranks = Ranks::default();
        for &release in &package.releases {
            ranks.learn(release);
        }
        ranks
    }

    pub fn learn(&mut self, release: BundleBlob) {
        if let Some(rank) = Rank::of(release) {
            self.0.insert(release.name().to_string(), rank);
        }
    }

    /// Returns a release's rank. Without a bundle blob, it is parsed from the version in the name.
    pub fn get(&self, name: &str) -> Option<Rank> {
        let known = self.0.get(name).cloned();
        known.or_else(|| version_in_name(name).map(Rank::of_version))
    }

    /// The name that the package's channels use for `version`, or else `<package>.v<version>`.
    pub fn name_for(&self, version: &Version, package: &Package) -> String {
        let rank = Some(Rank::of_version(version.clone()));
        let listed = package.entries().map(|entry| entry.name().or_empty());
        let followed = package.entries().flat_map(|entry| entry.predecessors());
        match listed.chain(followed).find(|name| self.get(name) == rank) {
            Some(name) => name.to_owned(),
            None => format!("{}.v{version}", package.name),
        }
    }

    /// Whether release `name` is older than release `other`. `false` if either version is unknown.
    pub fn is_older(&self, name: &str, other: &str) -> bool {
        match (self.get(name), self.get(other)) {
            (Some(rank), Some(other)) => rank < other,
            _ => false,
        }
    }
}

#[test]
fn names_rank_by_version_and_then_by_rebuild() {
    let ascending = [
        "k8s-2.v1.0.0-rc.1",
        "widget.1.0.0",
        "widget.v1.0.0+2",
        "widget.v1.0.0+10",
        "widget-v10.0.0",
    ];
    let ranks = Ranks::default();
    for pair in ascending.windows(2) {
        assert!(ranks.is_older(pair[0], pair[1]), "{pair:?}");
    }
    assert_eq!(ranks.get("widget.v1.2"), None);
}
