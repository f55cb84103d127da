//! Rules for the files in `metadata/`.

use std::path::Path;

use crate::finding::{Finding, list, say};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::{CHANNELS, DEFAULT_CHANNEL, FIXED, PACKAGE};
use crate::model::olm::range::Range;
use crate::text::yaml::Node;

pub fn annotations(bundle: &Bundle, out: &mut Vec<Finding>) {
    let annotations = &bundle.metadata.annotations;
    if annotations.is_null() {
        return out.push(say::no_metadata(annotations.pos));
    }
    let pos = |key: &str| annotations[key].pos.or(annotations.pos);
    let differs = |(key, wanted): &(&str, &str)| {
        Path::new(annotations[key].str().trim_start_matches("./")) != Path::new(wanted)
    };
    for (key, wanted) in FIXED.into_iter().filter(differs) {
        out.push(say::annotation_differs(pos(key), key, wanted));
    }
    let is_elsewhere = |name: &&str| bundle.metadata.channels().all(|own| own != *name);
    let elsewhere = bundle.metadata.default_channel().filter(is_elsewhere);
    out.extend(elsewhere.map(|name| {
        say::default_channel_elsewhere(pos(DEFAULT_CHANNEL), name, list(bundle.metadata.channels()))
    }));
    let unset = [
        (PACKAGE, bundle.metadata.package().is_empty()),
        (CHANNELS, bundle.metadata.channels().next().is_none()),
        (
            DEFAULT_CHANNEL,
            annotations[DEFAULT_CHANNEL].as_str() == Some(""),
        ),
    ];
    out.extend(
        unset
            .iter()
            .filter(|(_, is_unset)| *is_unset)
            .map(|(key, _)| say::annotation_empty(pos(key), key)),
    );
}

pub fn dependencies(bundle: &Bundle, out: &mut Vec<Finding>) {
    for entry in &bundle.metadata.dependencies {
        let (kind, value) = (entry["type"].str(), &entry["value"]);
        let needed: &[&str] = match kind {
            "olm.package" => &["packageName", "version"],
            "olm.gvk" => &["group", "version", "kind"],
            "olm.label" => &["label"],
            "olm.constraint" => &[],
            _ => {
                out.push(say::dependency_type(entry.pos_of("type"), kind));
                continue;
            }
        };
        let missing = needed.iter().filter(|key| value[key].str().is_empty());
        out.extend(
            missing.map(|key| {
                say::entry_incomplete(entry.pos_of("value"), kind, format!("value.{key}"))
            }),
        );
        let version = value["version"].str();
        if kind == "olm.package" && !version.is_empty() && version.parse::<Range>().is_err() {
            out.push(say::dependency_range(value.pos_of("version"), version));
        }
    }
    let is_incomplete = |entry: &&Node| entry["type"].str().is_empty() || entry["value"].is_null();
    for entry in bundle.metadata.properties.iter().filter(is_incomplete) {
        out.push(say::entry_incomplete(
            entry.pos,
            "property",
            if entry["value"].is_null() {
                "value"
            } else {
                "type"
            },
        ));
    }
}
