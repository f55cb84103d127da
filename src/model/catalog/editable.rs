//! Whether a package's blobs are written so that an edit leaves them readable to opm.

use super::Blob;
use crate::finding::{Code, Finding};
use crate::model::kube::fields::misfit::wrong_type;
use crate::text::yaml::Node;

const EDITED_LISTS: [&str; 3] = ["entries", "properties", "relatedImages"];

/// The keys that an edit reads or sets, at the top of a blob and in its lists.
const EDITED_KEYS: [&str; 14] = [
    "defaultChannel",
    "entries",
    "image",
    "message",
    "name",
    "package",
    "properties",
    "reference",
    "relatedImages",
    "replaces",
    "skipRange",
    "skips",
    "type",
    "value",
];

pub fn check_editable<'a>(
    blobs: impl Iterator<Item = Blob<'a>>,
    package: &str,
) -> Result<(), Finding> {
    for blob in blobs {
        if may_be_edited(blob, package) {
            check_list_types(blob.node())?;
            check_keys(blob.node())?;
        }
    }
    Ok(())
}

/// Any key may name the package, since the usual one may be in the wrong case.
fn may_be_edited(blob: Blob, package: &str) -> bool {
    let schema = blob.schema();
    let mut fields = blob.node().entries();
    schema.is_some() && fields.any(|(_, value)| value.as_str() == Some(package))
}

/// opm refuses a list that is none.
fn check_list_types(blob: &Node) -> Result<(), Finding> {
    for key in EDITED_LISTS {
        let value = &blob[key];
        if !value.is_null() && !value.is_seq() {
            return Err(wrong_type(value, key, "a list"));
        }
    }
    Ok(())
}

fn check_keys(blob: &Node) -> Result<(), Finding> {
    for key in EDITED_LISTS {
        for item in blob[key].items() {
            check_case_of_keys(item)?;
        }
    }
    check_case_of_keys(blob)
}

/// opm matches keys in any case, and refuses two that differ only in that.
fn check_case_of_keys(map: &Node) -> Result<(), Finding> {
    for (key, value) in map.entries() {
        for usual in EDITED_KEYS {
            if key != usual && key.eq_ignore_ascii_case(usual) {
                return Err(miscased_key(value, key, usual));
            }
        }
    }
    Ok(())
}

fn miscased_key(value: &Node, key: &str, usual: &str) -> Finding {
    let cause = format!("opm reads `{key}` as `{usual}`, and an edit could give the entry both");
    Code::Uneditable
        .at(value, cause)
        .help(format!("write `{usual}`"))
}
