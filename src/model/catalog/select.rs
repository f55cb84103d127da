//! Finds the package that a command means, from the names that it was given.

use super::{Channel, Package, Packages, Ranks, Subject};
use crate::finding::{Code, Finding, choices, list, nearest};
use crate::text::source::Pos;

/// The one package that has the subject, among all or `only` that one.
pub fn package_with<'p, 'a>(
    packages: &'p Packages<'a>,
    only: Option<&str>,
    subject: Subject,
) -> Result<&'p Package<'a>, Finding> {
    let candidates = match only {
        Some(name) => vec![package_named(packages, name)?],
        None => declared(packages).collect(),
    };
    let mut holders = candidates.clone();
    holders.retain(|package| has(package, subject));
    match holders[..] {
        [package] => Ok(package),
        [] => Err(missing(subject, &candidates)),
        _ => Err(ambiguous(&holders)),
    }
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

pub fn channel_named<'a>(package: &Package<'a>, name: &str) -> Result<Channel<'a>, Finding> {
    package
        .channel(name)
        .ok_or_else(|| missing(Subject::Channel(name), &[package]))
}

/// The images in a template name no package.
fn declared<'p, 'a>(packages: &'p Packages<'a>) -> impl Iterator<Item = &'p Package<'a>> {
    packages.values().filter(|package| !package.name.is_empty())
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
            let finding = unknown("release", name, names.collect());
            match release_of_version(name, packages) {
                Some(meant) => finding.help(format!("give the release's name, `{meant}`")),
                None => finding,
            }
        }
    }
}

/// For a user who gave a version, such as `v1.2.3`, in place of a name.
fn release_of_version(text: &str, packages: &[&Package]) -> Option<String> {
    let version = text.strip_prefix('v').unwrap_or(text).parse().ok()?;
    packages.iter().find_map(|package| {
        let name = Ranks::of(package).name_for(&version, package);
        package.has_release(&name).then_some(name)
    })
}

fn unknown(what: &str, name: &str, known: indexmap::IndexSet<&str>) -> Finding {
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
