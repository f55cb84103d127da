//! Finds the fields of an object that did not reach the CSV.
//!
//! A copied node keeps its position in the input, so whatever position the CSV lacks was dropped.

use std::collections::HashSet;

use crate::finding::{Finding, list, say};
use crate::generate::resolve::certificates::is_ca_injection;
use crate::generate::resolve::webhooks::Route;
use crate::model::kube::{Kind, Object};
use crate::text::source::Pos;
use crate::text::yaml::Node;

pub struct Kept(HashSet<Pos>);

/// A dropped field: the keys that lead to it, without list indexes.
struct Dropped<'a> {
    path: Vec<&'a str>,
    node: &'a Node,
}

enum Weight {
    /// It was read, and what it says is in the CSV in another form.
    Consumed,
    Harmless,
    Lost,
}

impl Kept {
    pub fn by(csv: &Node) -> Kept {
        let mut positions = HashSet::new();
        csv.walk(&mut |node| positions.extend([node.pos]));
        Kept(positions)
    }

    pub fn object(&self, object: &Object, findings: &mut Vec<Finding>) {
        let (mut harmless, mut lost) = (Vec::new(), Vec::new());
        for field in self.dropped(object) {
            match weigh(object.kind, &field.path) {
                Weight::Consumed => {}
                Weight::Harmless => harmless.push(field),
                Weight::Lost => lost.push(field),
            }
        }
        if let Some((pos, names)) = summary(&harmless) {
            findings.push(say::fields_left_out(pos, object, names));
        }
        if let Some((pos, names)) = summary(&lost) {
            findings.push(match object.kind {
                Kind::Deployment => say::deployment_fields(pos, object, names),
                Kind::ServiceAccount => say::account_fields(pos, object, names),
                Kind::ClusterRole => say::role_fields(pos, object, names),
                _ => say::other_fields(pos, object, names),
            });
        }
    }

    pub fn webhook(&self, route: &Route, findings: &mut Vec<Finding>) {
        let mut dropped = self.dropped(route.spec);
        dropped.retain(|field| field.path[0] != "clientConfig");
        dropped.iter_mut().for_each(|field| {
            *field = Dropped {
                path: vec![field.path[0]],
                node: &route.spec[field.path[0]],
            }
        });
        findings.extend(
            summary(&dropped).map(|(pos, names)| say::webhook_fields(pos, route.name, names)),
        );
    }

    fn dropped<'a>(&self, node: &'a Node) -> Vec<Dropped<'a>> {
        let mut dropped = Vec::new();
        self.collect(node, &mut Vec::new(), &mut dropped);
        dropped
    }

    fn collect<'a>(&self, node: &'a Node, path: &mut Vec<&'a str>, dropped: &mut Vec<Dropped<'a>>) {
        let says_something = !node.is_empty() || node.as_str().is_some();
        if says_something
            && !node.is_map()
            && !node.is_seq()
            && node.pos != Pos::NONE
            && !self.0.contains(&node.pos)
        {
            dropped.push(Dropped {
                path: path.clone(),
                node,
            });
        }
        node.items()
            .iter()
            .for_each(|item| self.collect(item, path, dropped));
        for (key, child) in node.entries() {
            path.push(key);
            self.collect(child, path, dropped);
            path.pop();
        }
    }
}

/// Anything that is not listed here is a loss, so a new field is reported until someone decides otherwise.
fn weigh(kind: Kind, path: &[&str]) -> Weight {
    match path {
        ["apiVersion" | "kind"] | ["metadata", "name" | "namespace"] => Weight::Consumed,
        ["roleRef" | "subjects", ..] if kind.is_binding() => Weight::Consumed,
        ["aggregationRule", ..] if kind.is_role() => Weight::Consumed,
        ["webhooks", ..] if kind.is_webhooks() => Weight::Consumed,
        ["metadata", "labels", key]
            if kind == Kind::ClusterRole && key.contains("aggregate-to") =>
        {
            Weight::Lost
        }
        ["metadata", "annotations", key] if !is_bookkeeping(key) && !is_ca_injection(key) => {
            Weight::Lost
        }
        ["metadata", "finalizers"] => Weight::Lost,
        ["metadata" | "status", ..] => Weight::Harmless,
        // `WATCH_NAMESPACE` gets the namespaces that OLM is told to watch.
        [
            "spec",
            "template",
            "spec",
            "containers",
            "env",
            "value" | "valueFrom",
            ..,
        ] => Weight::Harmless,
        _ => Weight::Lost,
    }
}

/// Annotations for the tools that install without OLM.
fn is_bookkeeping(key: &str) -> bool {
    let owners = [
        "helm.sh/",
        "meta.helm.sh/",
        "kubectl.kubernetes.io/",
        "deployment.kubernetes.io/",
        "argocd.argoproj.io/",
        "config.kubernetes.io/",
    ];
    owners.iter().any(|owner| key.starts_with(owner))
}

/// The first position, and the fields' names.
fn summary(fields: &[Dropped]) -> Option<(Pos, String)> {
    let name = |field: &Dropped| match field.path[..] {
        ["metadata", "annotations" | "labels", key] => key.to_owned(),
        ["spec", .., "containers", "env", _] | ["spec", .., "env", "valueFrom", _, _] => {
            "WATCH_NAMESPACE".to_owned()
        }
        ["metadata" | "spec", ..] => field.path.join("."),
        _ => field.path[0].to_owned(),
    };
    let names: indexmap::IndexSet<_> = fields.iter().map(name).collect();
    Some((
        fields.iter().map(|field| field.node.pos).min()?,
        list(names),
    ))
}
