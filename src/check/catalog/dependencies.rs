//! Checks that the catalog has a version of each package that a channel's head depends on.
//!
//! A package that the catalog lacks altogether is not reported, since another catalog may have it.
//! Neither is a release behind the head, whose dependencies are often removed as they grow old.

use std::collections::{HashMap, HashSet};

use semver::Version;

use super::heads::{Head, heads_of};
use crate::finding::{Code, Finding, list};
use crate::model::catalog::{Graph, Package};
use crate::model::olm::property::{Constraint, Property, PropertyType};
use crate::model::olm::range::{RANGE_FORM, Range};
use crate::model::view::Text;

/// The versions that a catalog has of one package, newest first.
#[derive(Default)]
struct Versions {
    installable: Vec<Version>,
    /// The versions that OLM v0 never installs, because every channel that has them skips them.
    skipped: Vec<Version>,
}

/// The versions of each package, by the package's name.
struct Supply<'a>(HashMap<&'a str, Versions>);

/// A dependency on a package that the catalog cannot meet.
struct Unmet<'a> {
    package: Text<'a>,
    range: Text<'a>,
    reason: Reason<'a>,
}

enum Reason<'a> {
    UnreadableRange,
    /// This version is in the range, but it is skipped.
    Skipped(&'a Version),
    /// No version is in the range. The field has those that OLM v0 could install instead.
    OnlyOthers(&'a [Version]),
}

pub fn check(packages: &[&Package], out: &mut Vec<Finding>) {
    let versions = packages.iter().map(|it| (it.name, Versions::of(it)));
    let supply = Supply(versions.collect());
    for head in packages.iter().flat_map(|package| heads_of(package)) {
        for property in head.release.properties() {
            let unmet = supply.unmet_in(property);
            out.extend(unmet.iter().map(|it| it.finding(&head)));
        }
    }
}

impl Versions {
    fn of(package: &Package) -> Versions {
        let graphs = package.channels.iter().map(|&channel| Graph::of(channel));
        let entries = graphs.flat_map(|graph| graph.installable());
        let installable: HashSet<_> = entries.map(|entry| entry.name()).collect();

        let mut versions = Versions::default();
        for release in &package.releases {
            if installable.contains(&release.name()) {
                versions.installable.extend(release.version());
            } else {
                versions.skipped.extend(release.version());
            }
        }
        versions.installable.sort_by(|a, b| b.cmp(a));
        versions.skipped.sort_by(|a, b| b.cmp(a));
        versions
    }

    fn reason_to_miss(&self, range: &Range) -> Option<Reason<'_>> {
        if self.installable.iter().any(|it| range.contains(it)) {
            return None;
        }
        match self.skipped.iter().find(|it| range.contains(it)) {
            Some(version) => Some(Reason::Skipped(version)),
            None => Some(Reason::OnlyOthers(&self.installable)),
        }
    }
}

impl Supply<'_> {
    fn unmet_in<'a>(&'a self, property: Property<'a>) -> Vec<Unmet<'a>> {
        match property.known_type() {
            Some(PropertyType::RequiredPackage) => {
                Vec::from_iter(self.unmet(property.package(), property.version_range()))
            }
            Some(PropertyType::Constraint) => {
                self.unmet_in_constraint(Constraint::of(property.value().node()))
            }
            _ => Vec::new(),
        }
    }

    /// Returns the parts that make a constraint fail. Another catalog may meet a `gvk`, a `cel` or
    /// a `not`, so those count as met. The parser's nesting limit bounds the recursion.
    fn unmet_in_constraint<'a>(&'a self, constraint: Constraint<'a>) -> Vec<Unmet<'a>> {
        // OLM reads only the first of `gvk`, `package`, `all` and `any` that is set.
        if constraint.api().is_set() {
            return Vec::new();
        }
        if constraint.package().is_set() {
            let unmet = self.unmet(constraint.package_name(), constraint.version_range());
            return Vec::from_iter(unmet);
        }
        if constraint.all().is_set() {
            let parts = constraint.all().parts().iter();
            return parts.flat_map(|it| self.unmet_in_constraint(it)).collect();
        }

        let mut of_all_alternatives = Vec::new();
        for alternative in constraint.any().parts() {
            let unmet = self.unmet_in_constraint(alternative);
            if unmet.is_empty() {
                return Vec::new();
            }
            of_all_alternatives.extend(unmet);
        }
        of_all_alternatives
    }

    fn unmet<'a>(&'a self, package: Text<'a>, range: Text<'a>) -> Option<Unmet<'a>> {
        let versions = self.0.get(package.non_empty()?)?;
        let reason = match range.get()?.parse() {
            Ok(parsed) => versions.reason_to_miss(&parsed)?,
            Err(()) => Reason::UnreadableRange,
        };
        Some(Unmet {
            package,
            range,
            reason,
        })
    }
}

impl Unmet<'_> {
    fn finding(&self, head: &Head) -> Finding {
        let Unmet { package, range, .. } = self;
        let (problem, fix) = match self.reason {
            Reason::UnreadableRange => (
                "OLM cannot read that range".to_owned(),
                RANGE_FORM.to_owned(),
            ),
            Reason::Skipped(version) => (
                format!("`{version}` is skipped, and OLM v0 installs no release that is skipped"),
                format!(
                    "offer `{package}` {version} in a channel that does not skip it, \
                     or publish a release with a wider range"
                ),
            ),
            Reason::OnlyOthers(versions) => (
                format!("this catalog offers only {}", list(versions)),
                format!(
                    "add a release of `{package}` in that range, \
                     or publish a release that accepts one of those versions"
                ),
            ),
        };
        let cause = format!(
            "`{}`, the head of {}, needs `{package}` in version `{range}`, but {problem}",
            head.release.name(),
            head.channels_in_words()
        );
        Code::DependencyUnmet.at(*range, cause).help(fix)
    }
}
