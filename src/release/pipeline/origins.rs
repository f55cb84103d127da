//! Leads from a value in a finished bundle back to the line on which the author wrote it.
//!
//! Catalogs and hubs check the finished files. The author cannot edit those, and a release that is
//! refused has not even written them.

use std::collections::HashMap;

use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
use crate::text::yaml::Node;

#[derive(Default)]
pub struct Origins(HashMap<Pos, Pos>);

impl Origins {
    /// Records that `copy` was parsed from the files of `original`. Those checks look only at the
    /// CSV and the annotations.
    pub fn learn(&mut self, copy: &Bundle, original: &Bundle) {
        self.learn_tree(&copy.csv().object().node, &original.csv().object().node);
        self.learn_tree(&copy.metadata.annotations, &original.metadata.annotations);
    }

    fn learn_tree(&mut self, copy: &Node, original: &Node) {
        if copy.pos != Pos::NONE && original.pos != Pos::NONE {
            self.0.insert(copy.pos, self.of(original.pos));
        }
        for (key, value) in copy.entries() {
            self.learn_tree(value, &original[key]);
        }
        for (copy, original) in copy.items().iter().zip(original.items()) {
            self.learn_tree(copy, original);
        }
    }

    /// The author's position for `pos`, or `pos` itself if no line of the author's gave the value.
    pub fn of(&self, pos: Pos) -> Pos {
        self.0.get(&pos).copied().unwrap_or(pos)
    }
}
