//! Typed views of YAML. A view is a `Copy` wrapper around a borrowed node, which may be absent.

mod collections;
mod declare;
mod scalars;

pub use collections::{Dict, List};
#[cfg(test)]
pub use declare::assert_spelt;
pub(crate) use declare::{objects, view_of_field, views};
pub use scalars::{Flag, Int, Number, Port, PortRef, Text};

use crate::text::source::Pos;
use crate::text::yaml::Node;

/// A YAML node and the position that findings use for it: its own, or a parent's if it is absent.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    node: &'a Node,
    pos: Pos,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node) -> Field<'a> {
        Field {
            node,
            pos: node.pos,
        }
    }

    pub fn child(self, key: &str) -> Field<'a> {
        self.inner(&self.node[key])
    }

    fn inner(self, node: &'a Node) -> Field<'a> {
        Field {
            node,
            pos: node.pos.or(self.pos),
        }
    }

    pub fn node(self) -> &'a Node {
        self.node
    }

    pub fn pos(self) -> Pos {
        self.pos
    }
}

pub trait View<'a>: Copy {
    fn from_field(field: Field<'a>) -> Self;
}

view_of_field! {
    /// An untyped view of any YAML value, for values that are only copied or compared whole.
    Any
}

impl<'a> Any<'a> {
    /// Reads the value as the view `V`, for a field that may have one of several types.
    pub fn read_as<V: View<'a>>(self) -> V {
        V::from_field(self.0)
    }
}
