//! Collects the errors found when validating a value against a CRD schema, with their field paths.

use std::collections::HashSet;
use std::fmt::{self, Display};

use crate::finding::ENOUGH;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// One way in which a value violates its schema.
pub struct Fault {
    pub pos: Pos,
    /// The message, which starts with the field's path, as in "`spec.size` is required".
    pub text: String,
    /// Whether the schema lacks the field. The API server prunes it, but rejects it in a `default`.
    pub is_unknown_field: bool,
}

/// A field path such as `spec.ports[0]`, kept as a linked list and formatted only for an error.
#[derive(Clone, Copy)]
pub enum Path<'p> {
    Root,
    Key(&'p Path<'p>, &'p str),
    Index(&'p Path<'p>, usize),
}

impl Path<'_> {
    pub fn is_root(self) -> bool {
        matches!(self, Path::Root)
    }
}

impl Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Path::Root => Ok(()),
            Path::Key(Path::Root, key) => f.write_str(key),
            Path::Key(parent, key) => write!(f, "{parent}.{key}"),
            Path::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

#[derive(Default)]
pub struct Faults {
    list: Vec<Fault>,
    /// The positions of values copied from defaults. Their errors are the CRD's, and are skipped.
    defaulted: HashSet<Pos>,
}

impl Faults {
    /// Records an error. `what` is the text that follows the field's path, such as "is required".
    pub fn add(&mut self, node: &Node, path: Path, what: impl Display) {
        if self.is_full() || self.is_defaulted(node) {
            return;
        }
        let text = if path.is_root() {
            format!("it {what}")
        } else {
            format!("`{path}` {what}")
        };
        self.list.push(Fault {
            pos: node.pos,
            text,
            is_unknown_field: false,
        });
    }

    pub fn add_unknown_field(&mut self, node: &Node, path: Path) {
        if !self.is_full() {
            self.list.push(Fault {
                pos: node.pos,
                text: format!("`{path}` is not in the schema"),
                is_unknown_field: true,
            });
        }
    }

    pub fn mark_defaulted(&mut self, node: &Node) {
        if node.pos != Pos::NONE {
            self.defaulted.insert(node.pos);
        }
    }

    pub fn is_defaulted(&self, node: &Node) -> bool {
        self.defaulted.contains(&node.pos)
    }

    pub fn has_refusal(&self) -> bool {
        self.list.iter().any(|fault| !fault.is_unknown_field)
    }

    pub fn is_full(&self) -> bool {
        self.list.len() >= ENOUGH
    }

    /// Returns the errors. Unknown fields come last, because the API server only prunes them.
    pub fn into_list(mut self) -> Vec<Fault> {
        self.list.sort_by_key(|fault| fault.is_unknown_field);
        self.list
    }
}
