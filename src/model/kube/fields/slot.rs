//! A YAML node paired with its entry in `fields.txt`, for code that walks an object by its types.

use std::fmt;

use super::{Field, Shape, Type, Written};
use crate::text::source::{Placed, Pos};
use crate::text::yaml::{Node, Value};

/// A field, or one item of a list or map field. It prints as a short path, such as `ports[0].name`.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub node: &'a Node,
    pos: Pos,
    /// This field's entry in `fields.txt`, or `None` for the root of the object.
    field: Option<&'static Field>,
    kind: Option<&'static Type>,
    step: Step<'a>,
    parent: Step<'a>,
}

#[derive(Clone, Copy, Default)]
struct Step<'a> {
    key: &'a str,
    index: Option<usize>,
}

impl<'a> Slot<'a> {
    pub fn root(node: &'a Node, near: Pos, type_name: &str) -> Slot<'a> {
        Slot {
            node,
            pos: node.pos.or(near),
            field: None,
            kind: Shape::named(type_name).struct_type(),
            step: Step::default(),
            parent: Step::default(),
        }
    }

    /// The struct type of this field, or of its items if the field is a list or a map.
    pub fn kind(self) -> Option<&'static Type> {
        self.kind
    }

    /// Returns the field `key`, even if the YAML lacks it, or `None` if the type has no such field.
    pub fn child(self, key: &str) -> Option<Slot<'a>> {
        let field = self.kind?.field(key)?;
        let node = &self.node[key];
        Some(Slot {
            node,
            pos: node.pos.or(self.pos),
            field: Some(field),
            kind: field.shape.struct_type(),
            step: Step {
                key: field.name,
                index: None,
            },
            parent: self.step,
        })
    }

    /// Returns the fields at a dotted path such as `ports.name`, descending into every list item.
    pub fn follow(self, path: &str) -> Vec<Slot<'a>> {
        let Some((first, rest)) = path.split_once('.') else {
            return Vec::from_iter(self.child(path));
        };
        let inner = self.child(first).map(Slot::values).unwrap_or_default();
        inner.into_iter().flat_map(|it| it.follow(rest)).collect()
    }

    /// Returns a list's items, a map's values, or for any other shape this slot if it is set.
    pub fn values(self) -> Vec<Slot<'a>> {
        let inner = |node: &'a Node, step, parent| Slot {
            node,
            pos: node.pos.or(self.pos),
            step,
            parent,
            ..self
        };

        let mut values = Vec::new();
        match self.field.map(|field| &field.shape) {
            Some(Shape::List(_)) => {
                for (index, item) in self.node.items().iter().enumerate() {
                    let index = Some(index);
                    values.push(inner(item, Step { index, ..self.step }, self.parent));
                }
            }
            Some(Shape::Map(_)) => {
                for (key, value) in self.node.entries() {
                    values.push(inner(value, Step { key, index: None }, self.step));
                }
            }
            // Go decodes an absent non-pointer integer as 0, and the API server validates that 0.
            Some(Shape::Int | Shape::Int64 | Shape::IntOrString) if self.is_always_written() => {
                values.push(self)
            }
            _ if self.is_set() => values.push(self),
            _ => {}
        }
        values
    }

    /// Whether the field is set as Go sees it: a zero value counts only in a pointer field.
    pub fn is_set(self) -> bool {
        let is_pointer = self.field.is_some_and(|it| it.written == Written::IfSet);
        match self.node.value {
            Value::Null => false,
            Value::Map(_) if self.kind.is_some() => true,
            Value::Bool(false) | Value::Int(0) => is_pointer,
            _ => is_pointer || !self.node.is_empty(),
        }
    }

    pub fn is_flag(self) -> bool {
        self.field.is_some_and(|it| matches!(it.shape, Shape::Bool))
    }

    fn is_always_written(self) -> bool {
        self.field.is_some_and(|it| it.written == Written::Always)
    }

    /// The last key of this slot's path.
    pub fn key(self) -> &'a str {
        self.step.key
    }
}

impl Placed for Slot<'_> {
    fn pos(&self) -> Pos {
        self.pos
    }
}

impl fmt::Display for Slot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.parent.key.is_empty() {
            write!(f, "{}.", self.parent)?;
        }
        self.step.fmt(f)
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(index) => write!(f, "{}[{index}]", self.key),
            None => f.write_str(self.key),
        }
    }
}
