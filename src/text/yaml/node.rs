//! A JSON-shaped tree whose nodes know where they were read.

use std::ops::Index;

use compact_str::CompactString;

use super::Map;
use crate::text::source::{Placed, Pos};

/// A value and its position. A map's value has the position of its key.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    pub pos: Pos,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// Only for integers beyond `i64`.
    Uint(u64),
    Float(f64),
    Str(CompactString),
    Seq(Vec<Node>),
    Map(Map),
}

static NULL: Node = Node {
    value: Value::Null,
    pos: Pos::NONE,
};

/// Readers treat an absent or mistyped value as empty; types are checked once, when an object is
/// read.
impl Node {
    pub fn new(value: Value, pos: Pos) -> Node {
        Node { value, pos }
    }

    pub fn placed(self, pos: Pos) -> Node {
        Node { pos, ..self }
    }

    /// Gives it and all below it one position, for a tree that was read from inside a string.
    pub fn place_all(&mut self, pos: Pos) {
        self.move_all(&mut |_| pos);
    }

    /// Changes its position and all below it.
    pub fn move_all(&mut self, moved: &mut impl FnMut(Pos) -> Pos) {
        self.pos = moved(self.pos);
        match &mut self.value {
            Value::Seq(items) => items.iter_mut().for_each(|item| item.move_all(moved)),
            Value::Map(map) => map.retain(|_, value| {
                value.move_all(moved);
                true
            }),
            _ => {}
        }
    }

    /// Unlike an index, it tells a key that is absent from one that is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::Map(map) => map.get(key),
            _ => None,
        }
    }

    /// Follows a path of dot-separated keys.
    pub fn at(&self, path: &str) -> &Node {
        let mut node = self;
        for key in path.split('.') {
            node = &node[key];
        }
        node
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn str(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    pub fn int(&self) -> Option<i64> {
        match self.value {
            Value::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Int(number) => Some(number as f64),
            Value::Uint(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self.value, Value::Bool(true))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_seq(&self) -> bool {
        matches!(self.value, Value::Seq(_))
    }

    /// Null, or a string, list or map with nothing in it.
    pub fn is_empty(&self) -> bool {
        match &self.value {
            Value::Null => true,
            Value::Str(text) => text.is_empty(),
            Value::Seq(items) => items.is_empty(),
            Value::Map(map) => map.entries().is_empty(),
            _ => false,
        }
    }

    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::Seq(items) => items,
            _ => &[],
        }
    }

    /// A map's entries in byte order of their keys.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> + Clone {
        let entries = match &self.value {
            Value::Map(map) => map.entries(),
            _ => &[],
        };
        entries.iter().map(|(key, node)| (key.as_str(), node))
    }

    /// A list's items or a map's values.
    pub(super) fn children(&self) -> impl Iterator<Item = &Node> {
        let values = self.entries().map(|(_, value)| value);
        self.items().iter().chain(values)
    }

    /// Visits this node and all below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    /// How many levels lie below it.
    pub fn depth(&self) -> usize {
        let below = self.children().map(|child| child.depth() + 1);
        below.max().unwrap_or_default()
    }

    /// What the value is, for a message.
    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Int(_) | Value::Uint(_) => "an integer",
            Value::Float(_) => "a number",
            Value::Str(_) => "a string",
            Value::Seq(_) => "a list",
            Value::Map(_) => "a map",
        }
    }

    /// The node at a path, made along with any maps on the way.
    pub fn make(&mut self, path: &str) -> &mut Node {
        let mut node = self;
        for key in path.split('.') {
            node = node.map_mut().slot(key);
        }
        node
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Node> {
        let mut node = self;
        for key in path.split('.') {
            let Value::Map(map) = &mut node.value else {
                return None;
            };
            node = map.get_mut(key)?;
        }
        Some(node)
    }

    /// The items of the list at a path.
    pub fn items_mut(&mut self, path: &str) -> &mut [Node] {
        match self.get_mut(path).map(|node| &mut node.value) {
            Some(Value::Seq(items)) => items,
            _ => &mut [],
        }
    }

    /// Sets one key. A value without a position inherits that of the value it replaces.
    pub fn set(&mut self, key: &str, value: impl Into<Node>) {
        let slot = self.map_mut().slot(key);
        let node = value.into();
        *slot = Node::new(node.value, node.pos.or(slot.pos));
    }

    /// Sets one key, or removes it if the value is empty.
    pub fn set_or_remove(&mut self, key: &str, value: impl Into<Node>) {
        let node = value.into();
        if node.is_empty() {
            self.remove(key);
        } else {
            self.set(key, node);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        match &mut self.value {
            Value::Map(map) => map.remove(key),
            _ => None,
        }
    }

    /// Its map. Any other value is first replaced by an empty one.
    fn map_mut(&mut self) -> &mut Map {
        match self.value {
            Value::Map(ref mut map) => map,
            _ => {
                self.value = Value::Map(Map::default());
                self.map_mut()
            }
        }
    }
}

impl Placed for Node {
    fn pos(&self) -> Pos {
        self.pos
    }
}

/// Positions play no part in equality.
impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.value == other.value
    }
}

impl Index<&str> for Node {
    type Output = Node;

    fn index(&self, key: &str) -> &Node {
        self.get(key).unwrap_or(&NULL)
    }
}
