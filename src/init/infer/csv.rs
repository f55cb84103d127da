//! Infers the CSV's upgrade rules, labels and annotations, and the order of its CRDs.

use super::Comparison;
use crate::init::settings::{Key, Settings};
use crate::init::versioned;
use crate::inspect::changed_fields::STAMPS;
use crate::model::kube::is_image;
use crate::model::olm::csv::Csv;
use crate::project::config::has_placeholder;

/// The annotations that bundlesmith generates, or that have a setting of their own.
const NOT_ADDED: [&str; 4] = [
    "alm-examples",
    "containerImage",
    "olm.skipRange",
    "operators.operatorframework.io/project_layout",
];

pub fn set_upgrade_rules(comparison: Comparison, settings: &mut Settings) {
    let committed = comparison.committed_csv();
    let built = comparison.built_csv();

    // A range that the base has too is still set if it has the version, so that it follows.
    let range = versioned::range(committed.skip_range().or_empty(), comparison.version());
    if built.skip_range() != range.as_str() {
        settings.set(Key::SkipRange, range);
    }
    if built.replaces() != committed.replaces() {
        settings.set(Key::Replaces, committed.replaces().or_empty());
    }
    if !built.skips().strs().eq(committed.skips().strs()) {
        settings.set_list(Key::Skips, committed.skips().strs());
    }
    if built.min_kube_version() != committed.min_kube_version() {
        settings.set(Key::MinKubeVersion, committed.min_kube_version().or_empty());
    }
}

pub fn add_labels_and_annotations(comparison: Comparison, settings: &mut Settings) {
    let committed = comparison.committed_csv().meta();
    let built = comparison.built_csv().meta();
    let maps = [
        (Key::CsvLabels, committed.labels(), built.labels()),
        (
            Key::CsvAnnotations,
            committed.annotations(),
            built.annotations(),
        ),
    ];
    for (key, committed, built) in maps {
        for (name, value) in committed.iter() {
            let Some(value) = value.non_empty() else {
                continue;
            };
            let is_generated = STAMPS.contains(&name) || NOT_ADDED.contains(&name);
            if is_generated || built.at(name) == value || has_placeholder(value) {
                continue;
            }

            // If the base has another value, the base is usually the newer of the two.
            let versioned = versioned_value(value, comparison);
            if is_blank(built.at(name).or_empty()) || versioned != value {
                settings.set_entry(key, name, versioned);
            }
        }
    }
}

fn versioned_value(value: &str, comparison: Comparison) -> String {
    if is_image(value) && value.contains(':') {
        comparison.versioned_image(value)
    } else {
        versioned::text(value, comparison.version())
    }
}

/// Whether a value is empty, or a gap for a script to fill, such as `${COMMIT}` or `<COMMIT>`.
fn is_blank(value: &str) -> bool {
    let is_marked = |(start, end)| value.starts_with(start) && value.ends_with(end);
    let marks = [
        ("$", ""),
        ("<", ">"),
        ("{{", "}}"),
        ("@", "@"),
        ("__", "__"),
    ];
    value.is_empty() || marks.into_iter().any(is_marked)
}

pub fn order_owned_crds(comparison: Comparison, settings: &mut Settings) {
    let mut committed = owned_crds(comparison.committed_csv());
    let mut built = owned_crds(comparison.built_csv());
    committed.retain(|name| built.contains(name));
    built.retain(|name| committed.contains(name));
    if built != committed {
        settings.set_list(Key::OwnedOrder, committed);
    }
}

fn owned_crds(csv: Csv) -> Vec<String> {
    let entries = csv.owned_crds().iter();
    let names = entries.map(|entry| format!("{}/{}", entry.kind(), entry.version()));
    names.collect()
}
