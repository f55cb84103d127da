//! Files that not every system can hold.

use crate::finding::Finding;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{MANIFESTS, file_name, unportable_name};

/// Only for a file that is named after its object, as generated ones are.
pub fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        let name = file_name(object);
        if bundle.files.contains_key(&format!("{MANIFESTS}/{name}")) {
            findings.extend(unportable_name(object.name_pos(), &name));
        }
    }
}
