//! Restores objects to the YAML that their author wrote, before patching. Normalizing drops empty
//! fields such as `args: []` and `hostNetwork: false`, which a JSON patch may refer to.

use std::collections::HashMap;

use crate::model::kube::Object;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node};

/// A cache of objects as their author wrote them, by position. It re-parses documents on demand.
#[derive(Default)]
pub struct Written(HashMap<Pos, Node>);

impl Written {
    pub fn restore(&mut self, object: &mut Object, sources: &Sources) {
        let pos = object.node.pos;
        if !self.0.contains_key(&pos) {
            self.read_around(pos, sources);
        }
        if let Some(node) = self.0.remove(&pos) {
            object.node = node;
        }
    }

    fn read_around(&mut self, pos: Pos, sources: &Sources) {
        let Some((start, text)) = sources.document_around(pos) else {
            return;
        };
        for range in yaml::split(text) {
            let parsed = yaml::parse(&text[range.clone()], start + range.start);
            for document in parsed.unwrap_or_default().documents {
                self.keep(document);
            }
        }
    }

    /// Caches `node` by its position, and also each of its items if it is a `List`.
    fn keep(&mut self, node: Node) {
        for item in node["items"].items() {
            self.keep(item.clone());
        }
        self.0.insert(node.pos, node);
    }
}
