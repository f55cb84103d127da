//! Which lists a merge patch merges, and what tells their items apart.

use crate::model::kube::{Kind, Object};
use crate::text::yaml::Node;

/// The groups whose kinds have lists that merge. Those of custom resources and CRDs are replaced.
const BUILT_IN_GROUPS: [&str; 4] = ["", "apps", "batch", "admissionregistration.k8s.io"];

/// The first field names an item. Any other decides between namesakes, where both items have it.
pub type Key = &'static [&'static str];

pub const NAME: Key = &["name"];

/// `None` for a list that is replaced whole.
pub fn of_list(object: &Object, field: &str) -> Option<Key> {
    let is_csv = object.kind == Kind::Csv;
    if is_csv && let Some(key) = in_csv(field) {
        return Some(key);
    }
    if !is_csv && !BUILT_IN_GROUPS.contains(&object.group()) {
        return None;
    }
    Some(match field {
        "containers" | "initContainers" | "ephemeralContainers" | "env" | "volumes" => NAME,
        "resourceClaims" | "schedulingGates" | "secrets" => NAME,
        "imagePullSecrets" if object.kind != Kind::ServiceAccount => NAME,
        "webhooks" | "matchConditions" | "variables" => NAME,
        "volumeMounts" => &["mountPath"],
        "volumeDevices" => &["devicePath"],
        "hostAliases" => &["ip"],
        "ownerReferences" => &["uid"],
        "topologySpreadConstraints" => &["topologyKey", "whenUnsatisfiable"],
        "ports" if object.kind == Kind::Service => &["port", "protocol"],
        "ports" => &["containerPort", "protocol"],
        _ => return None,
    })
}

/// kustomize knows no schema for a CSV, and would replace all of these.
fn in_csv(field: &str) -> Option<Key> {
    Some(match field {
        "deployments" | "relatedImages" | "links" | "maintainers" => NAME,
        "owned" | "required" => &["name", "version"],
        "webhookdefinitions" => &["generateName", "type"],
        "permissions" | "clusterPermissions" => &["serviceAccountName"],
        "installModes" => &["type"],
        "specDescriptors" | "statusDescriptors" | "actionDescriptors" => &["path"],
        _ => return None,
    })
}

/// Whether a list holds plain values that are merged as a set.
pub fn is_set(object: &Object, field: &str) -> bool {
    field == "finalizers" && BUILT_IN_GROUPS.contains(&object.group())
}

/// Whether two items of one name agree in the rest of their key.
pub fn agree(key: Key, one: &Node, other: &Node) -> bool {
    key.iter().skip(1).all(|field| {
        let is_open = one[field].is_null() || other[field].is_null();
        is_open || one[field] == other[field]
    })
}

/// Where the items that a patch names end up.
#[derive(Clone, Copy)]
pub enum Order {
    NamedFirst,
    /// Those that the list had keep their places.
    NewFirst,
    NewLast,
}

/// kustomize's order, which depends on whether any item has the key's second field. In a CSV the
/// order says what consoles show first, so it is kept.
pub fn order<'a>(object: &Object, key: Key, mut items: impl Iterator<Item = &'a Node>) -> Order {
    if object.kind == Kind::Csv {
        return Order::NewLast;
    }
    match key.get(1) {
        Some(second) if items.any(|item| !item[second].is_null()) => Order::NewFirst,
        _ => Order::NamedFirst,
    }
}
