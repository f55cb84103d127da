//! Checks, before a package is edited, that opm will still be able to read the edited blobs.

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

/// Whether a blob may belong to `package`. All keys are searched, as their case may be wrong.
fn may_be_edited(blob: Blob, package: &str) -> bool {
    let schema = blob.schema();
    let mut fields = blob.node().entries();
    schema.is_some() && fields.any(|(_, value)| value.as_str() == Some(package))
}

/// Fails if a field that must be a list has another type, which opm rejects.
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

/// Fails if a key that edits use is in the wrong letter case. An edit could add the usual spelling
/// beside it. opm reads both as one key, and rejects such a pair at the top of a blob.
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
