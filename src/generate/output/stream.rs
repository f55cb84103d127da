//! The manifests as one stream, for `--stdout`.

use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;
use crate::text::yaml;

/// The CSV and then the other manifests, in operator-sdk's order.
pub fn manifests(bundle: &Bundle) -> String {
    let mut objects: Vec<_> = bundle.objects().collect();
    // The CSV is the first, and stays there.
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
