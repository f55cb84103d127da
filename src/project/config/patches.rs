//! Parses the `patches` setting, which has the same syntax as in a kustomization.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::placeholders::{Fill, fill_fields};
use super::{Config, Target};
use crate::disk;
use crate::finding::Finding;
use crate::model::kube::patch::{Change, Renaming, invalid};
use crate::model::kube::{self, Object};
use crate::text::source::{Pos, Quoting, Sources};
use crate::text::typed;
use crate::text::yaml::{self, Node};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a map with `target`, and `patch` or `path`"
)]
pub struct PatchEntry {
    /// The objects to patch. Without a target, a merge patch selects by its own `kind` and name.
    target: Option<Target>,
    /// The inline text of a JSON patch or a merge patch.
    patch: Option<String>,
    /// A file that holds the patch, relative to this file.
    pub(super) path: Option<PathBuf>,
    options: PatchOptions,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct PatchOptions {
    /// Whether a merge patch may change the object's name.
    #[serde(deserialize_with = "typed::boolean")]
    allow_name_change: bool,
    /// Whether a merge patch may change the object's kind.
    #[serde(deserialize_with = "typed::boolean")]
    allow_kind_change: bool,
}

/// A parsed and validated patch, with the target that selects the objects to apply it to.
#[derive(Clone, Debug)]
pub struct Patch {
    pub target: Target,
    pub change: Change,
    pub pos: Pos,
}

// Do not fill `{version}` placeholders in a patch's text, which may contain its own templates.
fill_fields!(PatchEntry { target, path; patch, options });
fill_fields!(Patch { target; change, pos });

impl Config {
    pub fn read_patches(&self, sources: &mut Sources) -> Result<Vec<Patch>, Finding> {
        let mut patches = Vec::new();
        for (entry, node) in self.patches.iter().zip(self.tree.at("patches").items()) {
            let documents = self.documents_of(entry, node, sources)?;
            if documents.is_empty() {
                return Err(invalid(
                    node,
                    "this patch is empty",
                    "fill it, or remove it",
                ));
            }
            for document in documents {
                patches.push(entry.patch_from(document, node)?);
            }
        }
        Ok(patches)
    }

    fn documents_of(
        &self,
        entry: &PatchEntry,
        node: &Node,
        sources: &mut Sources,
    ) -> Result<Vec<Node>, Finding> {
        let parsed = match (&entry.patch, &entry.path) {
            (Some(text), None) => {
                let pos = node.at("patch").pos;
                entry.restrict_quoting(pos, sources);
                yaml::parse_embedded(text, pos, sources)
            }
            (None, Some(path)) => {
                let pos = node.at("path").pos;
                let start = disk::read(&self.folder.join(path), sources)
                    .map_err(|finding| finding.placed(pos))?;
                entry.restrict_quoting(start, sources);
                yaml::parse_stream(sources.text_from(start), start)
            }
            _ => {
                let cause = "a patch needs either `patch` or `path`";
                return Err(invalid(node, cause, "give exactly one of them"));
            }
        };
        let parsed = parsed.map_err(kube::syntax_finding)?;
        if let Some((key, pos)) = parsed.repeated_keys.first() {
            let cause = format!("`{key}` is given twice");
            return Err(invalid(
                pos,
                cause,
                "merge the two, or put `---` between two patches",
            ));
        }
        Ok(parsed.documents)
    }
}

impl PatchEntry {
    /// Stops findings from quoting the patch's text if the patch's target could match a Secret.
    fn restrict_quoting(&self, text: Pos, sources: &mut Sources) {
        if self.target.as_ref().is_some_and(Target::may_be_a_secret) {
            sources.restrict(text, Quoting::Nothing);
        }
    }

    fn patch_from(&self, document: Node, entry: &Node) -> Result<Patch, Finding> {
        let renaming = Renaming {
            name: self.options.allow_name_change,
            kind: self.options.allow_kind_change,
        };
        let change = Change::parse(document.clone(), renaming)?;
        if let Some(target) = self.target.clone() {
            let pos = entry.at("target").pos;
            return Ok(Patch {
                target,
                change,
                pos,
            });
        }

        let named = Object::new(document);
        if named.kind_name().is_empty() || named.name().is_empty() {
            let cause = "this patch does not say what it applies to";
            let fix = "add a `target`, such as `{kind: Deployment, name: manager}`";
            return Err(invalid(entry, cause, fix));
        }
        Ok(Patch {
            target: Target::named_by(&named),
            change,
            pos: named.name_pos(),
        })
    }
}
