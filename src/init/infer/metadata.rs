//! Infers the channels, labels and dependencies in `metadata/` and the Dockerfile.

use super::Comparison;
use crate::init::settings::{Key, Settings};
use crate::init::versioned;
use crate::model::olm::draft::release_name;
use crate::model::olm::layout::DEPENDENCIES;
use crate::model::olm::metadata::{CHANNELS, DEFAULT_CHANNEL, OPENSHIFT_VERSIONS, PACKAGE};
use crate::project::config::has_placeholder;

/// The start of the labels that `generate bundle` writes by itself.
const STANDARD: &str = "operators.operatorframework.io.";
/// The start of the labels that describe the tool that made the bundle.
const METRICS: &str = "operators.operatorframework.io.metrics.";

pub fn set_channels(comparison: Comparison, settings: &mut Settings) {
    let committed = &comparison.committed.bundle.metadata;
    let versioned = |name| versioned::channel(name, comparison.version());
    if !committed
        .channels()
        .eq(comparison.built.bundle.metadata.channels())
    {
        settings.set_list(Key::Channels, committed.channels().map(versioned));
    }
    if let Some(name) = committed.default_channel() {
        settings.set(Key::DefaultChannel, versioned(name));
    }
}

pub fn add_labels(comparison: Comparison, settings: &mut Settings) {
    for (name, value) in comparison.committed.bundle.metadata.annotations.entries() {
        let value = value.str();
        if !is_missing(name, value, comparison) {
            continue;
        }
        match name {
            CHANNELS | DEFAULT_CHANNEL => {}
            // The user has renamed the package with `--package`.
            PACKAGE if !keeps_name(comparison) => {}
            OPENSHIFT_VERSIONS => settings.set(Key::OpenShiftVersions, value),
            _ if name.starts_with(METRICS) => {}
            _ => {
                let value = versioned::text(value, comparison.version());
                settings.set_entry(Key::Labels, name, value);
            }
        }
    }
}

fn keeps_name(comparison: Comparison) -> bool {
    let package = comparison.plain.bundle.metadata.package();
    comparison.committed_csv().name() == release_name(package, comparison.version())
}

pub fn add_dockerfile_labels(comparison: Comparison, settings: &mut Settings) {
    let Some((_, dockerfile)) = &comparison.committed.dockerfile else {
        return;
    };
    for (name, value) in &dockerfile.labels {
        // A standard label must agree with `annotations.yaml`, so one that does not is stale.
        if let Some(value) = value
            && !name.starts_with(STANDARD)
            && is_missing(name, value, comparison)
        {
            let value = match name.as_str() {
                OPENSHIFT_VERSIONS => value.clone(),
                _ => versioned::text(value, comparison.version()),
            };
            settings.set_entry(Key::DockerfileLabels, name, value);
        }
    }
}

/// Whether the built bundle lacks a label that a setting can give it. The Dockerfile has them all.
fn is_missing(name: &str, value: &str, comparison: Comparison) -> bool {
    let built = comparison.built.dockerfile.labels.get(name);
    let can_be_set = !has_placeholder(value) && !value.contains(char::is_control);
    can_be_set && built.and_then(Option::as_deref) != Some(value)
}

pub fn set_dependencies(comparison: Comparison, settings: &mut Settings) {
    // Only `dependencies.yaml` is replaced, so the entries of another file would be there twice.
    let committed = &comparison.committed.bundle;
    if committed.files.contains_key(DEPENDENCIES) {
        settings.set_list(Key::Dependencies, &committed.metadata.dependencies);
    }
}
