//! Checks a list for the duplicates that its `x-kubernetes-list-type` forbids.

use std::collections::HashSet;

use super::faults::{Faults, Path};
use crate::finding::list;
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::Node;

/// Reports equal items in a list of type `set`, and items with equal keys in a list of type `map`.
pub fn check_repeats(node: &Node, schema: Schema, path: Path, faults: &mut Faults) {
    let is_map = schema.list_type() == "map";
    if !is_map && schema.list_type() != "set" {
        return;
    }

    let keys = schema.list_map_keys().strs();
    let mut seen = HashSet::new();
    for (index, item) in node.items().iter().enumerate() {
        let path = Path::Index(&path, index);
        if !is_map && !seen.insert(vec![Some(item.to_json())]) {
            faults.add(item, path, "repeats an earlier item of a set");
        } else if is_map && item.is_map() {
            let values = keys.clone().map(|key| item.get(key).map(Node::to_json));
            if !seen.insert(values.collect()) {
                let fault = format!("has the same {} as an earlier item", list(keys.clone()));
                faults.add(item, path, fault);
            }
        }
    }
}
