//! Formats the bundle's manifests as one multi-document YAML stream, for `--stdout`.

use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;
use crate::text::yaml;

/// Returns the CSV and then the other manifests as YAML, in the order that operator-sdk prints.
pub fn manifests(bundle: &Bundle) -> String {
    let mut objects: Vec<_> = bundle.objects().collect();
    // Sort all objects but the first, which is the CSV.
    objects[1..].sort_by_key(|object| rank(object));

    let mut stream = String::new();
    for object in objects {
        stream.push_str("\n---\n");
        stream.push_str(yaml::write(&object.node).trim());
    }
    stream
}

fn rank(object: &Object) -> u8 {
    match object.kind {
        Kind::Crd if object.version() == "v1" => 0,
        Kind::Crd => 1,
        Kind::Service => 2,
        Kind::Role => 4,
        Kind::ClusterRole => 5,
        Kind::RoleBinding => 6,
        Kind::ClusterRoleBinding => 7,
        Kind::ServiceAccount => 8,
        _ => 3,
    }
}
