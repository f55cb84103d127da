//! The merge keys of a strategic merge patch: which lists are merged, and by which field.

use crate::model::kube::{Kind, Object};
use crate::text::yaml::Node;

/// The API groups whose lists are merged by key. In CRDs and custom resources, lists are replaced.
const BUILT_IN_GROUPS: [&str; 4] = ["", "apps", "batch", "admissionregistration.k8s.io"];

/// A list's merge key. The first field must match, and the others only if both items set them.
pub type Key = &'static [&'static str];

pub const NAME: Key = &["name"];

/// The merge key of the list called `field`, or `None` if a patch replaces that list whole.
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

/// The merge keys for a CSV's lists. They are our addition: kustomize would replace these lists.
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

/// Whether the list called `field` holds scalars that are merged as a set, as `finalizers` does.
pub fn is_set(object: &Object, field: &str) -> bool {
    field == "finalizers" && BUILT_IN_GROUPS.contains(&object.group())
}

/// Whether two list items match in the merge key's secondary fields, where both set them.
pub fn agree(key: Key, one: &Node, other: &Node) -> bool {
    key.iter().skip(1).all(|field| {
        let is_open = one[field].is_null() || other[field].is_null();
        is_open || one[field] == other[field]
    })
}

/// Where the items of a patch go in the merged list.
#[derive(Clone, Copy)]
pub enum Order {
    NamedFirst,
    /// New items go first, and items that the list already had keep their order.
    NewFirst,
    NewLast,
}

/// Chooses the merged list's order. kustomize's choice depends on whether any item has the merge
/// key's second field. A CSV's lists keep their order, because consoles display them in that order.
pub fn order<'a>(object: &Object, key: Key, mut items: impl Iterator<Item = &'a Node>) -> Order {
    if object.kind == Kind::Csv {
        return Order::NewLast;
    }
    match key.get(1) {
        Some(second) if items.any(|item| !item[second].is_null()) => Order::NewFirst,
        _ => Order::NamedFirst,
    }
}
