//! Validates the values of the bundle properties and dependencies that OLM's resolver reads.

use super::metadata::incomplete_entry;
use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::property::{Constraint, Property, PropertyType};
use crate::model::olm::range::{RANGE_FORM, Range};
use crate::model::view::Text;
use crate::text::source::Placed;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_values),
    Rule::seen_at_install(check_own_package),
];

fn check_values(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for property in bundle.properties().iter().map(Property::of) {
        if !property.value().is_set() {
            continue;
        }
        match property.known_type() {
            Some(PropertyType::Package) => check_package_property(bundle, property, findings),
            Some(PropertyType::RequiredPackage) => {
                check_package(property.package(), property.version_range(), findings);
            }
            Some(PropertyType::RequiredApi) => {
                check_api(property.version(), property.kind(), findings)
            }
            Some(PropertyType::Constraint) => {
                check_constraint(property.value().read_as(), findings)
            }
            _ => {}
        }
    }

    for dependency in bundle.metadata.dependencies.iter().map(Property::of) {
        if dependency.has_type(PropertyType::Constraint) {
            check_constraint(dependency.value().read_as(), findings);
        }
    }
}

/// Checks that an explicit `olm.package` property matches the bundle, as it overrides opm's own.
fn check_package_property(bundle: &Bundle, property: Property, findings: &mut Vec<Finding>) {
    let package = bundle.metadata.package();
    let version = bundle.csv().version_text();
    if property.package() != package || property.version() != version {
        let cause = format!(
            "this `olm.package` property differs from the bundle, which is `{package}` {version}"
        );
        let fix = "remove it; to depend on another package, write `olm.package.required`";
        findings.push(invalid(property, cause).help(fix).tolerated());
    }
}

fn check_package(name: Text, range: Text, findings: &mut Vec<Finding>) {
    if name.non_empty().is_none() {
        findings.push(incomplete_entry(name, "required package", "packageName"));
    }
    if range.is_set() {
        check_range(range, findings);
    } else {
        findings.push(incomplete_entry(range, "required package", "versionRange"));
    }
}

pub fn check_range(range: Text, findings: &mut Vec<Finding>) {
    if range.or_empty().parse::<Range>().is_err() {
        let cause = format!(
            "`{}` is not a version or a range of them",
            range.node().to_text()
        );
        findings.push(invalid(range, cause).help(RANGE_FORM));
    }
}

fn check_api(version: Text, kind: Text, findings: &mut Vec<Finding>) {
    for (field, value) in [("version", version), ("kind", kind)] {
        if value.non_empty().is_none() {
            findings.push(incomplete_entry(value, "required API", field));
        }
    }
}

/// Validates an `olm.constraint` recursively. The parser's nesting limit bounds the recursion.
fn check_constraint(constraint: Constraint, findings: &mut Vec<Finding>) {
    if let Some((key, value)) = constraint.unknown_keys().first() {
        let cause = format!("OLM v0 cannot resolve an `olm.constraint` with the key `{key}`");
        let fix = "write `package: {packageName, versionRange}`, `gvk: {group, version, kind}`, \
                   `cel: {rule}`, or `constraints` under `all`, `any` or `not`";
        findings.push(invalid(value.pos.or(constraint.pos()), cause).help(fix));
    } else if constraint.api().is_set() {
        check_api(constraint.version(), constraint.kind(), findings);
    } else if constraint.package().is_set() {
        check_package(
            constraint.package_name(),
            constraint.version_range(),
            findings,
        );
    } else if let Some(compound) = constraint.compounds().next() {
        for part in compound.parts() {
            check_constraint(part, findings);
        }
    } else if constraint.rule().is_empty() {
        let cause = "this `olm.constraint` asks for nothing, so OLM v0 cannot resolve it";
        let fix = "give it one of `package`, `gvk`, `cel`, `all`, `any` and `not`";
        findings.push(invalid(constraint, cause).help(fix));
    }
}

/// Reports a dependency on another release of the bundle's own package: OLM installs only one.
fn check_own_package(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let Some(version) = bundle.csv().version() else {
        return;
    };
    let package = bundle.metadata.package();
    let mut check = |entry: Property, range: Text| {
        let parsed = range.or_empty().parse::<Range>();
        if entry.package() == package && parsed.is_ok_and(|range| !range.contains(&version)) {
            let cause = format!(
                "the bundle needs another release of its own package, `{package}`, \
                 and OLM v0 never installs two"
            );
            let fix = "remove it; `replaces` and `olm.skipRange` say what a release upgrades from";
            findings.push(invalid(range, cause).help(fix).tolerated());
        }
    };

    for entry in bundle.metadata.dependencies.iter().map(Property::of) {
        check(entry, entry.version());
    }
    for entry in bundle.properties().iter().map(Property::of) {
        check(entry, entry.version_range());
    }
}

fn invalid(place: impl Placed, cause: impl Into<String>) -> Finding {
    Code::MetadataInvalid.at(place, cause)
}
