//! Compares the install modes, related images and descriptive metadata of two releases.

use std::collections::BTreeSet;

use super::normalize::{changed_keys, equal_when_normalized};
use super::pair::{Pair, paired};
use super::requirements::raises_min_kube_version;
use super::{Changes, Rule};
use crate::finding::list;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::metadata::{BUILDER_ANNOTATION, BUILDER_LABEL};
use crate::text::yaml::Node;

pub const SUBJECT: &str = "The release";

/// CSV keys that are compared separately, so `compare_listing` skips them.
const COMPARED: [&str; 5] = [
    "install",
    "installModes",
    "webhookdefinitions",
    "version",
    "alm-examples",
];

/// Annotations that say only when and with what a bundle was built. `compare_listing` skips them.
const STAMPS: [&str; 3] = ["createdAt", BUILDER_ANNOTATION, BUILDER_LABEL];

pub fn compare_install_modes(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let before = old.csv().supported_modes();
    let after = new.csv().supported_modes();
    for pair in paired(before, after, |mode| mode).into_values() {
        match pair {
            Pair::Removed(mode) => {
                let text = format!("no longer supports `{mode}`");
                out.add(Rule::InstallModeDropped, SUBJECT, text);
            }
            Pair::Added(mode) => {
                let text = format!("now supports `{mode}`");
                out.add(Rule::InstallModeAdded, SUBJECT, text);
            }
            Pair::Kept(..) => {}
        }
    }
}

pub fn compare_related_images(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let subject = "Related images";
    let before = related_images(old.csv());
    let after = related_images(new.csv());
    for image in after.difference(&before) {
        out.add(Rule::ImageChanged, subject, format!("`{image}` is new"));
    }
    for image in before.difference(&after) {
        out.add(Rule::ImageRemoved, subject, format!("`{image}` is removed"));
    }
}

fn related_images(csv: Csv<'_>) -> BTreeSet<&str> {
    let entries = csv.related_images().iter();
    entries.map(|entry| entry.image().or_empty()).collect()
}

/// Lists the names of the changed CSV and bundle metadata keys that no other comparison covers.
pub fn compare_listing(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let mut keys = Vec::new();
    for (before, after) in listing_maps(old).into_iter().zip(listing_maps(new)) {
        keys.extend(changed_keys(before, after));
    }
    keys.retain(|key| !COMPARED.contains(key) && !STAMPS.contains(key));

    if raises_min_kube_version(old.csv(), new.csv()) {
        keys.retain(|key| *key != "minKubeVersion");
    }
    if !equal_when_normalized(&examples(old.csv()), &examples(new.csv())) {
        keys.push("alm-examples");
    }
    if !same_items(&old.metadata.dependencies, &new.metadata.dependencies) {
        keys.push("dependencies");
    }
    if !same_items(&old.metadata.properties, &new.metadata.properties) {
        keys.push("properties");
    }

    if !keys.is_empty() {
        let text = format!("changes {}", list(keys));
        out.add(Rule::ListingChanged, SUBJECT, text);
    }
}

fn listing_maps(bundle: &Bundle) -> [&Node; 4] {
    let csv = bundle.csv();
    [
        csv.spec().node(),
        csv.meta().annotations().node(),
        csv.meta().labels().node(),
        &bundle.metadata.annotations,
    ]
}

fn examples(csv: Csv) -> Node {
    Node::from_json(csv.examples().or_empty()).unwrap_or_default()
}

fn same_items(old: &[Node], new: &[Node]) -> bool {
    equal_when_normalized(&old.to_vec().into(), &new.to_vec().into())
}
