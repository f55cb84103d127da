//! The parts of the base CSV that generation replaces.

use std::collections::HashSet;

use crate::finding::{Finding, say};
use crate::generate::assemble::Facts;
use crate::model::kube::Object;
use crate::model::olm::old_csv::Csv;
use crate::text::source::Pos;
use crate::text::yaml::Node;

pub fn replaced(base: &Object, csv: &Csv, facts: &Facts, findings: &mut Vec<Finding>) {
    let lost = |path: &str, keys: &'static [&'static str]| {
        let identity = |entry: &Node| {
            keys.iter()
                .map(|key| entry[key].to_json())
                .collect::<Vec<_>>()
        };
        let kept: HashSet<_> = csv.at(path).items().iter().map(identity).collect();
        base.at(path)
            .items()
            .iter()
            .filter(|entry| !kept.contains(&identity(entry)))
            .collect::<Vec<_>>()
    };
    for entry in lost(
        "spec.customresourcedefinitions.owned",
        &["name", "version", "kind"],
    ) {
        let [name, version, kind] = ["name", "version", "kind"].map(|key| entry[key].str());
        findings.push(say::owned_dropped(
            entry.pos_of("name"),
            name,
            version,
            kind,
        ));
    }
    for entry in lost("spec.relatedImages", &["image"]) {
        findings.push(say::related_image_replaced(
            entry.pos_of("image"),
            entry["image"].str(),
        ));
    }
    for (path, keys) in [
        ("spec.install.spec.deployments", &["name"][..]),
        (
            "spec.install.spec.permissions",
            &["serviceAccountName", "rules"],
        ),
        (
            "spec.install.spec.clusterPermissions",
            &["serviceAccountName", "rules"],
        ),
        ("spec.webhookdefinitions", &["generateName"]),
    ] {
        let names = lost(path, keys)
            .into_iter()
            .map(|entry| &entry[keys[0]])
            .filter(|name| !name.is_empty());
        findings.extend(names.map(|name| say::base_entry_replaced(name.pos, path, name.str())));
    }
    let namesakes = base
        .at("spec.install.spec.deployments")
        .items()
        .iter()
        .chain(base.at("spec.webhookdefinitions").items());
    findings.extend(
        namesakes
            .take(1)
            .map(|entry| say::base_regenerated(entry.pos)),
    );

    if !base["status"].is_empty() && base["status"].pos != Pos::NONE {
        findings.push(say::fields_left_out(base["status"].pos, base, "`status`"));
    }

    let annotation = base.annotation("alm-examples");
    let kept: HashSet<_> = facts
        .samples
        .iter()
        .map(|sample| (sample.api_version(), sample.kind_name()))
        .collect();
    let examples = Node::from_json(annotation.str());
    findings.extend(
        (examples.is_err() && !annotation.str().trim().is_empty())
            .then(|| say::base_examples_unread(annotation.pos)),
    );
    for example in examples.unwrap_or_default().items() {
        let (api, kind) = (example["apiVersion"].str(), example["kind"].str());
        if !kept.contains(&(api, kind)) {
            findings.push(say::base_example_replaced(annotation.pos, kind, api));
        }
    }
}
