//! Finds the package, channel or release that the arguments of a command refer to.

use indexmap::IndexSet;
use semver::Version;

use super::rank::Rank;
use super::{Channel, Package, Packages, Ranks, Subject};
use crate::finding::{Code, Finding, choices, list, nearest};
use crate::text::source::Pos;

/// Finds the only package that has the channel or release `subject`. `only` is `--package`.
pub fn package_with<'p, 'a>(
    packages: &'p Packages<'a>,
    only: Option<&str>,
    subject: Subject,
) -> Result<&'p Package<'a>, Finding> {
    let candidates = packages_to_search(packages, only)?;
    let mut holders = candidates.clone();
    holders.retain(|package| has(package, subject));
    match holders[..] {
        [package] => Ok(package),
        [] => Err(missing(subject, &candidates)),
        _ => Err(ambiguous(&holders)),
    }
}

/// Returns the package that `only` names, or else all packages with a name. (The bundle images in a
/// template are grouped under an empty package name.)
pub fn packages_to_search<'p, 'a>(
    packages: &'p Packages<'a>,
    only: Option<&str>,
) -> Result<Vec<&'p Package<'a>>, Finding> {
    match only {
        Some(name) => Ok(vec![package_named(packages, name)?]),
        None => Ok(packages.values().filter(|it| !it.name.is_empty()).collect()),
    }
}

/// Which releases are searched when the user gives a version in place of a release name.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    Present,
    /// The releases in the catalog, and removed ones that a `replaces` or `skips` still names.
    PresentOrRemoved,
}

/// Turns a version that the user gave into the name of its release. `1.2.3` matches each build of
/// that version, and `1.2.3+2` only rebuild 2. A name, or a version with no match, stays as it is.
pub fn release_name<'a>(
    packages: &[&Package<'a>],
    given: &'a str,
    among: Among,
) -> Result<&'a str, Finding> {
    let Ok(version) = parse_version(given) else {
        return Ok(given);
    };
    let mut matches = IndexSet::new();
    for package in packages {
        let ranks = Ranks::of(package);
        let names = release_names(package, among).into_iter();
        matches.extend(names.filter(|&name| name == given || has_version(name, &version, &ranks)));
    }
    if matches.is_empty() || matches.contains(given) {
        return Ok(given);
    }
    if matches.len() > 1 {
        let cause = format!("`{given}` could mean release {}", choices(matches));
        let fix = "give the release's name";
        return Err(Code::InvalidSetting.at(Pos::NONE, cause).help(fix));
    }
    Ok(matches[0])
}

/// Like [`release_name`], for the release that `new` replaces. A version's first build wins over
/// its rebuilds, so that adding a rebuild can be repeated. An unknown version gets the usual name.
pub fn predecessor_name(package: &Package, given: &str, new: &str) -> Result<String, Finding> {
    let known = release_names(package, Among::PresentOrRemoved);
    let first_build = match parse_version(given) {
        Ok(version) if !known.contains(&given) => Ranks::of(package).name_for(&version, package),
        _ => return Ok(given.to_owned()),
    };
    if known.contains(&first_build.as_str()) {
        return Ok(first_build);
    }
    match release_name(&[package], given, Among::PresentOrRemoved)? {
        name if name == given || name == new => Ok(first_build),
        rebuild => Ok(rebuild.to_owned()),
    }
}

/// Parses `1.2.3` or `v1.2.3`.
pub fn parse_version(text: &str) -> Result<Version, semver::Error> {
    text.strip_prefix('v').unwrap_or(text).parse()
}

fn release_names<'a>(package: &Package<'a>, among: Among) -> Vec<&'a str> {
    let mut names: Vec<_> = package.entries().map(|it| it.name().or_empty()).collect();
    names.extend(package.releases.iter().map(|it| it.name().or_empty()));
    if among == Among::PresentOrRemoved {
        names.extend(package.entries().flat_map(|it| it.predecessors()));
    }
    names
}

fn has_version(name: &str, version: &Version, ranks: &Ranks) -> bool {
    ranks.get(name).is_some_and(|rank| {
        // A rank ignores build metadata like `+007`. Such a version must not match the first build.
        let is_rebuild = rank != Rank::of_version(rank.version.clone());
        rank.version == *version || (is_rebuild && rank == Rank::of_version(version.clone()))
    })
}

pub fn package_named<'p, 'a>(
    packages: &'p Packages<'a>,
    name: &str,
) -> Result<&'p Package<'a>, Finding> {
    let names = packages.keys().copied();
    packages
        .get(name)
        .ok_or_else(|| unknown("package", name, names.collect()))
}

/// Returns the packages in `names`, each once, or every package with a name if `names` is empty.
pub fn packages_named<'p, 'a>(
    packages: &'p Packages<'a>,
    names: &[String],
) -> Result<Vec<&'p Package<'a>>, Finding> {
    if names.is_empty() {
        return packages_to_search(packages, None);
    }
    let names: IndexSet<_> = names.iter().collect();
    names
        .iter()
        .map(|name| package_named(packages, name))
        .collect()
}

pub fn channel_named<'a>(package: &Package<'a>, name: &str) -> Result<Channel<'a>, Finding> {
    package
        .channel(name)
        .ok_or_else(|| missing(Subject::Channel(name), &[package]))
}

fn has(package: &Package, subject: Subject) -> bool {
    match subject {
        Subject::Package => true,
        Subject::Channel(name) => package.channel(name).is_some(),
        Subject::Release(name) => package.has_release(name),
    }
}

fn missing(subject: Subject, packages: &[&Package]) -> Finding {
    match subject {
        Subject::Package => Code::CatalogInvalid
            .at(Pos::NONE, "the catalog holds no package")
            .help("check the path, or add a bundle with `bundlesmith catalog add`"),
        Subject::Channel(name) => {
            let channels = packages.iter().flat_map(|package| &package.channels);
            let names = channels.map(|channel| channel.name().or_empty());
            unknown("channel", name, names.collect())
        }
        Subject::Release(name) => {
            let entries = packages.iter().flat_map(|package| package.entries());
            let names = entries.map(|entry| entry.name().or_empty());
            unknown("release", name, names.collect())
        }
    }
}

fn unknown(what: &str, name: &str, known: IndexSet<&str>) -> Finding {
    let fix = match nearest(name, known.iter().copied()) {
        Some(near) if known.len() > 1 => format!("name one that it has, such as `{near}`"),
        _ => format!("name one of {}", list(known)),
    };
    Code::InvalidSetting
        .at(Pos::NONE, format!("the catalog has no {what} `{name}`"))
        .help(fix)
}

fn ambiguous(holders: &[&Package]) -> Finding {
    let names = choices(holders.iter().map(|package| package.name));
    Code::InvalidSetting
        .at(Pos::NONE, format!("this could mean package {names}"))
        .help("choose one with `--package`")
}
