//! Checks the annotations, dependencies and properties in a bundle's `metadata/` folder.

use std::path::Path;

use super::properties::check_range;
use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::kube::meta::Labels;
use crate::model::olm::bundle::{Bundle, no_metadata};
use crate::model::olm::channels::bare_name;
use crate::model::olm::metadata::{CHANNELS, DEFAULT_CHANNEL, FIXED, PACKAGE};
use crate::model::olm::property::Property;
use crate::text::source::Placed;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_annotations),
    Rule::seen_by_sdk(check_dependencies),
    Rule::seen_at_install(check_properties),
];

fn check_annotations(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let metadata = &bundle.metadata;
    let annotations = Labels::of(&metadata.annotations);
    if !annotations.is_set() {
        findings.push(no_metadata(annotations.pos()));
        return;
    }

    check_fixed(annotations, findings);
    check_channel_names(annotations, findings);
    findings.extend(check_default_channel(bundle, annotations));

    if metadata.package().is_empty() {
        findings.push(empty_annotation(annotations, PACKAGE));
    }
    if metadata.channels().next().is_none() {
        findings.push(empty_annotation(annotations, CHANNELS));
    }
    if annotations.at(DEFAULT_CHANNEL).get() == Some("") {
        findings.push(empty_annotation(annotations, DEFAULT_CHANNEL));
    }
}

fn check_fixed(annotations: Labels, findings: &mut Vec<Finding>) {
    for (key, wanted) in FIXED {
        let value = annotations.at(key);
        if Path::new(value.or_empty().trim_start_matches("./")) != Path::new(wanted) {
            let cause = format!("annotation `{key}` must be `{wanted}`");
            let fix = "set it under `annotations:`";
            findings.push(Code::MetadataInvalid.at(value, cause).help(fix));
        }
    }
}

fn check_channel_names(annotations: Labels, findings: &mut Vec<Finding>) {
    for label in [CHANNELS, DEFAULT_CHANNEL].map(|key| annotations.at(key)) {
        let mut names = label.or_empty().split(',');
        if let Some(name) = names.find(|name| bare_name(name) != *name) {
            let cause = format!(
                "to opm, spaces and quotes are part of a channel's name, so `{name}` is not `{}`",
                bare_name(name)
            );
            let finding = Code::MetadataInvalid.at(label, cause);
            findings.push(finding.help("remove them").tolerated());
        }
    }
}

fn check_default_channel(bundle: &Bundle, annotations: Labels) -> Option<Finding> {
    let metadata = &bundle.metadata;
    let name = metadata.foreign_default_channel()?;
    if bundle.other_channels.iter().flatten().any(|it| it == name) {
        return None;
    }

    let channels = list(metadata.channels());
    let cause = format!("the default channel `{name}` is not among this bundle's, {channels}");
    let fix = match bundle.other_channels {
        Some(_) => "correct it: no other release is in that channel either",
        None => "correct it, unless an earlier release is in that channel",
    };
    let place = annotations.at(DEFAULT_CHANNEL);
    Some(Code::CsvAdvice.at(place, cause).help(fix))
}

fn empty_annotation(annotations: Labels, key: &str) -> Finding {
    let cause = format!("annotation `{key}` is missing or empty");
    let fix = "set it under `annotations:`";
    Code::MetadataInvalid
        .at(annotations.at(key), cause)
        .help(fix)
}

fn check_dependencies(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for entry in bundle.metadata.dependencies.iter().map(Property::of) {
        check_dependency_fields(entry, findings);

        if entry.type_name() == "olm.package" && entry.version().non_empty().is_some() {
            check_range(entry.version(), findings);
        }
    }
}

fn check_dependency_fields(entry: Property, findings: &mut Vec<Finding>) {
    let kind = entry.type_name().or_empty();
    let needed = match kind {
        "olm.package" => vec![
            ("value.packageName", entry.package()),
            ("value.version", entry.version()),
        ],
        "olm.gvk" => vec![
            ("value.group", entry.group()),
            ("value.version", entry.version()),
            ("value.kind", entry.kind()),
        ],
        "olm.label" => vec![("value.label", entry.label())],
        "olm.constraint" => vec![],
        _ => {
            let cause = format!("`{kind}` is not a type of dependency");
            let fix = "use `olm.package`, `olm.gvk`, `olm.label` or `olm.constraint`";
            findings.push(Code::MetadataInvalid.at(entry.type_name(), cause).help(fix));
            return;
        }
    };

    for (field, value) in needed {
        if value.non_empty().is_none() {
            findings.push(incomplete_entry(entry.value(), kind, field));
        }
    }
}

fn check_properties(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for entry in bundle.properties().iter().map(Property::of) {
        if !entry.value().is_set() {
            findings.push(incomplete_entry(entry, "property", "value"));
        } else if entry.type_name().non_empty().is_none() {
            findings.push(incomplete_entry(entry, "property", "type"));
        }
    }
}

pub fn incomplete_entry(place: impl Placed, kind: &str, field: &str) -> Finding {
    Code::MetadataInvalid
        .at(place, format!("this {kind} entry has no `{field}`"))
        .help(format!("add `{field}`"))
}
