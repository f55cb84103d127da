//! Reports what the new release needs of a cluster and the old one did not. On a cluster that
//! lacks it, OLM v0 holds the upgrade back, or starts it and then leaves it pending.

use std::collections::HashSet;

use semver::Version;

use super::csv_fields::SUBJECT;
use super::{Changes, Rule};
use crate::model::catalog::render::properties_without_listing;
use crate::model::kube::crd::Api;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::range::Range;
use crate::text::yaml::Node;

/// The type of a dependency on any operator that has a given label.
const LABEL: &str = "olm.label";

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    if raises_min_kube_version(old.csv(), new.csv()) {
        let before = old.csv().min_kube_version().non_empty().unwrap_or("none");
        let after = new.csv().min_kube_version();
        let text = format!("raises `minKubeVersion` from {before} to {after}");
        out.add(Rule::RequirementAdded, SUBJECT, text);
    }

    let before = Needs::of(old);
    let after = Needs::of(new);
    let apis = new_apis(&before, &after);
    let packages = new_packages(&before, &after);
    let constraints = new_constraints(&before, &after);
    for text in [apis, packages, constraints].concat() {
        out.add(Rule::RequirementAdded, SUBJECT, text);
    }
}

pub fn raises_min_kube_version(old: Csv, new: Csv) -> bool {
    let least = |csv: Csv| lenient_version(csv.min_kube_version().or_empty());
    match (least(old), least(new)) {
        (_, None) => false,
        (None, Some(after)) => after > Version::new(0, 0, 0),
        (Some(before), Some(after)) => after.cmp_precedence(&before).is_gt(),
    }
}

/// Parses a version that may start with `v`, and may lack its patch number.
fn lenient_version(text: &str) -> Option<Version> {
    let text = text.trim().trim_start_matches('v');
    text.parse().or_else(|_| format!("{text}.0").parse()).ok()
}

/// What a release needs, whether its CSV, its dependencies or its properties say so.
struct Needs<'a> {
    bundle: &'a Bundle,
    properties: Vec<Node>,
}

impl Needs<'_> {
    fn of(bundle: &Bundle) -> Needs<'_> {
        let properties = properties_without_listing(bundle);
        Needs { bundle, properties }
    }

    fn of_type(&self, wanted: PropertyType) -> impl Iterator<Item = Property<'_>> {
        let all = self.properties.iter().map(Property::of);
        all.filter(move |it| it.has_type(wanted))
    }

    fn required_apis(&self) -> impl Iterator<Item = Api<'_>> {
        let native = self.bundle.csv().native_apis().iter().map(|it| Api {
            group: it.group().or_empty(),
            version: it.version().or_empty(),
            kind: it.kind().or_empty(),
        });
        let of_operators = self.of_type(PropertyType::RequiredApi).map(Property::api);
        of_operators.chain(native)
    }
}

fn new_apis(before: &Needs, after: &Needs) -> Vec<String> {
    let provided = after.of_type(PropertyType::Api).map(Property::api);
    let mut known: HashSet<_> = before.required_apis().chain(provided).collect();
    let added = after.required_apis().filter(|api| known.insert(*api));

    let describe = |api: Api| {
        let slash = if api.group.is_empty() { "" } else { "/" };
        let api_version = format!("{}{slash}{}", api.group, api.version);
        format!("now requires `{}` in `{api_version}`", api.kind)
    };
    added.map(describe).collect()
}

fn new_packages(before: &Needs, after: &Needs) -> Vec<String> {
    let mut texts = Vec::new();
    for needed in after.of_type(PropertyType::RequiredPackage) {
        let package = needed.package();
        let range = needed.version_range();
        let known = before.of_type(PropertyType::RequiredPackage);
        let known = known.filter(|it| it.package() == package);
        let ranges: Vec<_> = known.map(|it| it.version_range().or_empty()).collect();
        if ranges.iter().any(|it| includes(range.or_empty(), it)) {
            continue;
        }

        let mut text = format!("now requires package `{package}` at `{range}`");
        if let Some(old_range) = ranges.first() {
            text += &format!(" in place of `{old_range}`");
        }
        texts.push(text);
    }
    texts
}

fn includes(range: &str, other: &str) -> bool {
    match (range.parse::<Range>(), other.parse::<Range>()) {
        (Ok(range), Ok(other)) => range.includes(&other),
        _ => range == other,
    }
}

fn new_constraints(before: &Needs, after: &Needs) -> Vec<String> {
    let known: HashSet<_> = constraints(before).collect();
    let added = constraints(after).filter(|it| !known.contains(it));
    added.map(|it| format!("now requires `{it}`")).collect()
}

/// Each constraint and required label as JSON, without the message that OLM shows if it fails.
fn constraints(needs: &Needs) -> impl Iterator<Item = String> {
    let dependencies = needs.bundle.metadata.dependencies.iter().map(Property::of);
    let labels = dependencies.filter(|it| it.type_name() == LABEL);
    let all = needs.of_type(PropertyType::Constraint).chain(labels);
    all.map(|property| {
        let mut value = property.value().node().clone();
        value.remove("failureMessage");
        value.to_json()
    })
}
