//! Rules for `alm-examples`.

use std::collections::{HashMap, HashSet};

use crate::check::kube::conform::Conformer;
use crate::finding::{Finding, say};
use crate::model::kube::{Kind, Object, crd};
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::Node;

pub fn provided(bundle: &Bundle, out: &mut Vec<Finding>) {
    let annotation = bundle.csv.examples();
    let near = annotation.pos.or(bundle.csv.name_pos());
    let parsed: Vec<Object>;
    let examples = match Node::from_json(if annotation.is_empty() {
        "[]"
    } else {
        annotation.str()
    }) {
        _ if !bundle.samples.is_empty() => &bundle.samples,
        Ok(list) if list.is_seq() => {
            parsed = list.items().iter().cloned().map(Object::new).collect();
            &parsed
        }
        Ok(other) => {
            return out.push(say::examples_unreadable(
                near,
                format!("it is {}", other.type_name()),
            ));
        }
        Err(error) => return out.push(say::examples_unreadable(near, error)),
    };
    let crds = bundle
        .csv
        .owned()
        .iter()
        .map(|entry| (crd::group_in(entry["name"].str()), entry));
    let services = bundle
        .csv
        .api_services()
        .iter()
        .map(|entry| (entry["group"].str(), entry));
    let apis: Vec<_> = crds
        .chain(services)
        .map(|(group, entry)| ((group, entry["version"].str(), entry["kind"].str()), entry))
        .collect();
    let provided: HashSet<_> = apis.iter().map(|(api, _)| *api).collect();
    let mut schemas = HashMap::new();
    for object in bundle.of(Kind::Crd) {
        schemas.extend(crd::served(object).map(|v| {
            (
                (crd::group(object), v.name, crd::kind(object)),
                (object, v.schema),
            )
        }));
    }
    let (mut shown, mut conformer) = (HashSet::new(), Conformer::default());
    for example in examples {
        let api = (example.group(), example.version(), example.kind_name());
        shown.insert(api);
        if !provided.contains(&api) {
            out.push(say::example_not_provided(
                near,
                example,
                example.api_version(),
            ));
        } else if let Some((object, schema)) = schemas.get(&api) {
            let faults = conformer
                .faults(example, schema, object.version() == "v1")
                .into_iter();
            out.extend(
                faults.map(|(pos, fault)| say::example_mismatch(pos.or(near), example, fault)),
            );
        }
    }
    for ((_, version, kind), entry) in apis.iter().filter(|(api, _)| !shown.contains(api)) {
        out.push(say::example_missing(entry.pos_of("name"), kind, version));
    }
}
