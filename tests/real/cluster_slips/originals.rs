//! The valid objects that slips are made in: ours, and the real operators' where they are at hand.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::part::{Part, Sort};
use crate::support::*;

/// The kinds that a bundle may hold and that a plain API server knows.
const BUILT_IN: [&str; 11] = [
    "ClusterRole",
    "ClusterRoleBinding",
    "ConfigMap",
    "NetworkPolicy",
    "PodDisruptionBudget",
    "PriorityClass",
    "Role",
    "RoleBinding",
    "Secret",
    "Service",
    "ServiceAccount",
];

pub fn all() -> Vec<Part> {
    let mut texts = Vec::new();
    texts.extend(files_under(&testdata("slips")).into_values());
    texts.extend(files_under(&Work::with_bundle(&[]).path("bundle/manifests")).into_values());
    for folder in real_manifests() {
        texts.extend(files_under(&folder).into_values());
    }

    let mut parts = Vec::new();
    for text in texts {
        for document in serde_yaml::Deserializer::from_str(&text) {
            add_parts(Value::deserialize(document).unwrap(), &mut parts);
        }
    }
    parts
}

pub fn shared_folder() -> Option<PathBuf> {
    std::env::var_os("BUNDLESMITH_SHARED").map(PathBuf::from)
}

pub fn real_manifests() -> Vec<PathBuf> {
    let Some(shared) = shared_folder() else {
        return Vec::new();
    };
    let cases = shared.join("cases/real").read_dir().unwrap();
    let mut folders: Vec<_> = cases
        .map(|case| case.unwrap().path().join("expected/bundle/manifests"))
        .collect();
    folders.retain(|folder| folder.is_dir());
    assert!(!folders.is_empty(), "no real operator has a bundle");
    folders.sort();
    folders
}

fn add_parts(mut value: Value, parts: &mut Vec<Part>) {
    // OLM puts every object into the operator's namespace.
    if let Some(meta) = value["metadata"].as_object_mut() {
        meta.remove("namespace");
    }

    let sort = match value["kind"].as_str().unwrap_or_default() {
        "ClusterServiceVersion" => return add_entries(&value["spec"], parts),
        "CustomResourceDefinition" => Sort::Crd,
        kind if BUILT_IN.contains(&kind) => Sort::Shipped,
        _ => return,
    };
    parts.push(Part { sort, value });
}

fn add_entries(spec: &Value, parts: &mut Vec<Part>) {
    let install = &spec["install"]["spec"];
    for (sort, list) in [
        (Sort::Deployment, &install["deployments"]),
        (Sort::Permission, &install["permissions"]),
        (Sort::ClusterPermission, &install["clusterPermissions"]),
        (Sort::Webhook, &spec["webhookdefinitions"]),
    ] {
        for entry in list.as_array().into_iter().flatten() {
            if entry["type"] != "ConversionWebhook" {
                let value = entry.clone();
                parts.push(Part { sort, value });
            }
        }
    }
}
