//! The CRDs that a CSV owns, and their examples.

use std::collections::{HashMap, HashSet};

use crate::model::kube::{Collection, Kind, Object, crd};
use crate::text::yaml::{Node, map, to_json_pretty};

/// One entry for each served version, in input order. The base's entry is kept where it has one.
pub fn owned(base: &Object, objects: &Collection) -> Vec<Node> {
    let entries = base
        .at("spec.customresourcedefinitions.owned")
        .items()
        .iter();
    let described: HashMap<_, _> = entries
        .map(|entry| {
            (
                ["name", "version", "kind"].map(|key| entry[key].str()),
                entry,
            )
        })
        .collect();
    let mut owned = Vec::new();
    for object in objects.of(Kind::Crd) {
        owned.extend(crd::served(object).map(|version| {
            match described.get(&[object.name(), version.name, crd::kind(object)]) {
                Some(&entry) => entry.clone(),
                None => map! { "name": object.name(), "version": version.name, "kind": crd::kind(object) }
                    .placed(object.name_pos()),
            }
        }));
    }
    owned
}

/// The input's objects of a kind and version that one of its CRDs serves.
pub fn samples(objects: &Collection) -> Vec<&Object> {
    let served = objects.of(Kind::Crd).flat_map(|object| {
        crd::served(object).map(|version| (crd::group(object), version.name, crd::kind(object)))
    });
    let served: HashSet<_> = served.collect();
    let untyped = objects
        .iter()
        .filter(|object| object.kind.type_name(object.version()).is_none());
    untyped
        .filter(|object| served.contains(&(object.group(), object.version(), object.kind_name())))
        .collect()
}

pub fn examples(samples: &[&Object]) -> String {
    to_json_pretty(
        &samples
            .iter()
            .map(|sample| &sample.node)
            .collect::<Vec<_>>(),
    )
}
