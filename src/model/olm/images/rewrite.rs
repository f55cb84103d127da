//! Replaces image references in place, including those inside longer strings.

use std::collections::HashMap;

use super::{Mention, mentions};
use crate::model::kube::Object;
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::Draft;
use crate::text::yaml::edit::{self, Replacement};
use crate::text::yaml::{Node, Value};

/// The pending text replacements, keyed by the memory address of the YAML string that they change.
type Edits = HashMap<*const Node, Vec<Replacement>>;

/// In a manifest other than the CSV, replaces each image for which `new_for` returns a new one.
pub fn rewrite(object: &mut Object, csv: Csv, new_for: impl FnMut(&str) -> Option<String>) {
    let mut edits = edits_for(mentions(object, csv), new_for);
    apply(&mut object.node, &mut edits);
}

impl Draft {
    pub fn rewrite_images(&mut self, new_for: impl FnMut(&str) -> Option<String>) {
        let csv = self.view();
        let mut edits = edits_for(mentions(csv.object(), csv), new_for);
        apply(&mut self.object_mut().node, &mut edits);
    }
}

fn edits_for(mentions: Vec<Mention>, mut new_for: impl FnMut(&str) -> Option<String>) -> Edits {
    let mut edits = Edits::new();
    for mention in mentions {
        if let Some(text) = new_for(mention.image) {
            let range = mention.range;
            let of_node = edits.entry(mention.node).or_default();
            of_node.push(Replacement { range, text });
        }
    }
    edits
}

fn apply(node: &mut Node, edits: &mut Edits) {
    if edits.is_empty() {
        return;
    }
    let address = std::ptr::from_ref(&*node);
    match &mut node.value {
        Value::Str(text) => {
            if let Some(replacements) = edits.remove(&address)
                && let Some(changed) = edit::apply(text, replacements)
            {
                *text = changed.into();
            }
        }
        Value::Seq(items) => items.iter_mut().for_each(|item| apply(item, edits)),
        Value::Map(map) => map.retain(|_, child| {
            apply(child, edits);
            true
        }),
        _ => {}
    }
}
