//! The fields that every Kubernetes object has: `apiVersion`, `kind` and `metadata`.

use crate::model::view::{Dict, Flag, Int, List, Text, views};
use crate::text::yaml::Node;

views! {
    Header in "core.Service" {
        api_version: Text = "apiVersion";
        kind: Text = "kind";
        meta: Meta = "metadata";
    }

    Meta in "meta.ObjectMeta" {
        name: Text = "name";
        generate_name: Text = "generateName";
        namespace: Text = "namespace";
        labels: Dict<Text> = "labels";
        annotations: Dict<Text> = "annotations";
        finalizers: List<Text> = "finalizers";
        generation: Int = "generation";
        owners: List<Owner> = "ownerReferences";
        resource_version: Text = "resourceVersion";
    }

    Owner in "meta.OwnerReference" {
        api_version: Text = "apiVersion";
        kind: Text = "kind";
        name: Text = "name";
        uid: Text = "uid";
        controller: Flag = "controller";
    }
}

/// A map of strings, such as labels, annotations or a Service's selector.
pub type Labels<'a> = Dict<'a, Text<'a>>;

/// Builds a minimal resource with `value` at the path `keys`, to validate that value by itself.
pub fn resource_with(keys: &[&str], value: &Node) -> Node {
    let mut inner = value.clone();
    for key in keys.iter().rev() {
        inner = Node::default().with(key, inner);
    }
    for (key, stand_in) in [("apiVersion", "v1"), ("kind", "Resource")] {
        if inner.get(key).is_none() {
            inner.set(key, stand_in);
        }
    }
    inner
}
