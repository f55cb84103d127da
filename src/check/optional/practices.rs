//! The Operator Framework's recommendations.

use crate::check::Values;
use crate::finding::{Finding, say};
use crate::model::kube::pod;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::CHANNELS;

pub fn requests(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    let containers = bundle.csv.deployments().iter().flat_map(pod::containers);
    let without = containers.filter(|container| container.at("resources.requests").is_empty());
    out.extend(
        without
            .map(|container| say::no_requests(container.pos_of("name"), container["name"].str())),
    );
}

pub fn descriptions(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    let without = bundle
        .csv
        .owned()
        .iter()
        .chain(bundle.csv.required())
        .filter(|entry| entry["description"].is_empty());
    out.extend(without.map(|entry| say::no_description(entry.pos_of("name"), entry["name"].str())));
}

pub fn names(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    let version = bundle
        .csv
        .name()
        .split_once(".v")
        .map(|(_, version)| version.parse::<semver::Version>());
    if !matches!(version, Some(Ok(_))) {
        out.push(say::unusual_name(bundle.csv.name_pos(), bundle.csv.name()));
    }
    let channels = bundle
        .metadata
        .channels()
        .chain(bundle.metadata.default_channel());
    let unusual = channels.filter(|name| {
        !["candidate", "fast", "stable"]
            .iter()
            .any(|start| name.starts_with(start))
    });
    out.extend(
        unusual.map(|name| say::unusual_channel(bundle.metadata.annotations[CHANNELS].pos, name)),
    );
}

pub fn crd_rights(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    for rule in bundle
        .csv
        .all_permissions()
        .flat_map(|entry| entry["rules"].items())
    {
        let grants =
            |key: &str, names: &[&str]| names.iter().chain(&["*"]).any(|name| rule[key].has(name));
        if rule["apiGroups"].has("apiextensions.k8s.io")
            && grants("resources", &["customresourcedefinitions"])
            && grants("verbs", &["create", "patch"])
        {
            out.push(say::creates_crds(rule.pos));
        }
    }
}
