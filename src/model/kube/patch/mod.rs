//! Applies JSON patches and strategic merge patches as kustomize does. Each value keeps its source
//! position, in the input or in the patch, so that findings can point at it.

mod json;
pub mod keys;
mod merge;
pub mod references;
pub mod webhook;
mod written;

pub use merge::Deletions;
pub use written::Written;

use super::Object;
use crate::finding::{Code, Finding};
use crate::text::source::Placed;
use crate::text::yaml::Node;

/// One parsed patch document: a JSON patch or a strategic merge patch.
#[derive(Clone, Debug)]
pub enum Change {
    Json(Vec<json::Operation>),
    Merge(Node),
}

/// Whether a merge patch is allowed to change its target's name and kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Renaming {
    pub name: bool,
    pub kind: bool,
}

impl Change {
    pub fn parse(document: Node, renaming: Renaming) -> Result<Change, Finding> {
        if document.is_seq() {
            let operations = document.items().iter().map(json::Operation::parse);
            return Ok(Change::Json(operations.collect::<Result<_, _>>()?));
        }
        if document.is_map() {
            return Ok(Change::Merge(without_identity(document, renaming)));
        }
        let cause = format!("this patch is {}", document.type_name());
        let fix =
            "write a list of operations or a part of a manifest; a file's name goes in `path`";
        Err(invalid(&document, cause, fix))
    }

    /// Returns the patched YAML tree of `object`, or `None` if the patch deletes the object.
    pub fn apply(
        &self,
        object: &Object,
        deletions: &mut Deletions,
    ) -> Result<Option<Node>, Finding> {
        match self {
            Change::Json(operations) => json::apply(operations, object).map(Some),
            Change::Merge(patch) => merge::apply(patch, object, deletions),
        }
    }
}

/// Strips a merge patch's `apiVersion` and namespace, and its kind and name unless `renaming` lets
/// them change. kustomize requires a kind and a name in a patch, so they are often placeholders.
fn without_identity(mut patch: Node, renaming: Renaming) -> Node {
    patch.remove("apiVersion");
    if !renaming.kind {
        patch.remove("kind");
    }
    if let Some(meta) = patch.get_mut("metadata") {
        meta.remove("namespace");
        if !renaming.name {
            meta.remove("name");
        }
    }
    patch
}

/// The finding for a malformed patch, as opposed to one that does not fit a particular object.
pub fn invalid(place: impl Placed, cause: impl Into<String>, fix: impl Into<String>) -> Finding {
    Code::ConfigInvalid.at(place, cause).help(fix)
}

pub fn failed(place: impl Placed, object: &Object, why: &str, fix: impl Into<String>) -> Finding {
    let cause = format!("the patch does not fit {object}: {why}");
    Code::PatchFailed.at(place, cause).help(fix)
}
