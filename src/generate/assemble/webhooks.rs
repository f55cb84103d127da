//! The CSV's `webhookdefinitions`.

use indexmap::IndexMap;

use crate::finding::{Finding, say};
use crate::generate::resolve::webhooks::{Backend, Route};
use crate::model::olm::{ADMISSION_FIELDS, WebhookKind};
use crate::text::yaml::{Node, map};

pub fn definitions(routes: &[Route], findings: &mut Vec<Finding>) -> Vec<Node> {
    let mut definitions = Vec::new();
    let mut servers: IndexMap<_, IndexMap<_, Vec<_>>> = IndexMap::new();
    for (route, backend) in routes
        .iter()
        .filter_map(|route| Some((route, route.backend.as_ref().ok()?)))
    {
        if route.kind == WebhookKind::Conversion {
            // operator-sdk never merges v1 CRDs that spell out their port.
            let alone = (route.owner.version() == "v1"
                && !route.client.at("service.port").is_null())
            .then_some(route.name);
            let server = (
                route.service.map(|service| service.id),
                route.service_port(),
                route.path().str(),
                alone,
            );
            servers
                .entry(server)
                .or_default()
                .entry(review_versions(route).to_json())
                .or_default()
                .push((route, backend));
        } else {
            let mut definition = definition(route, backend, route.spec["name"].clone());
            ADMISSION_FIELDS
                .iter()
                .filter(|key| !route.spec[key].is_null())
                .for_each(|key| definition.set(key, &route.spec[key]));
            definitions.push(definition);
        }
    }
    for groups in servers.values() {
        for (index, group) in groups.values().enumerate() {
            let (first, backend) = group[0];
            if index > 0 {
                findings.push(say::conversion_split(
                    first.review_versions().pos.or(first.pos),
                    first.name,
                    groups[0][0].0.name,
                ));
            }
            let mut crds: Vec<_> = group.iter().map(|(route, _)| route.name).collect();
            crds.sort_unstable();
            let plurals: String = crds
                .iter()
                .filter_map(|name| name.split('.').next())
                .collect();
            let mut definition = definition(first, backend, format!("c{plurals}.kb.io").into());
            definition.set("conversionCRDs", crds);
            definitions.push(definition);
        }
    }
    definitions.sort_by(|a, b| a["generateName"].str().cmp(b["generateName"].str()));
    definitions
}

fn definition(route: &Route, backend: &Backend, name: Node) -> Node {
    let definition = map! {
        "type": route.kind.type_name(),
        "generateName": name,
        "deploymentName": backend.deployment.name(),
        "containerPort": backend.container_port,
        "targetPort": Node::of(&backend.target_port),
        "webhookPath": route.path(),
        "admissionReviewVersions": review_versions(route),
        "sideEffects": "None",
    };
    definition.placed(route.pos)
}

fn review_versions(route: &Route) -> Node {
    if route.review_versions().is_empty() {
        vec!["v1beta1"].into()
    } else {
        route.review_versions().clone()
    }
}
