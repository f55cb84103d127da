//! The tree of a parsed YAML or JSON document. Each node records its position in the source text.

use std::ops::Index;

use compact_str::CompactString;

use super::Map;
use crate::text::source::{Placed, Pos};

/// A YAML value and its source position. A value in a map has the position of its key.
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
    /// An integer that is too large for `i64`. Smaller integers are always `Int`.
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

/// The accessors return an empty value when a node is missing or has the wrong type. They report no
/// error, because types are validated once, when a Kubernetes object is read.
impl Node {
    pub fn new(value: Value, pos: Pos) -> Node {
        Node { value, pos }
    }

    pub fn placed(self, pos: Pos) -> Node {
        Node { pos, ..self }
    }

    /// Sets this node and all its descendants to one position, as for YAML parsed from a string.
    pub fn place_all(&mut self, pos: Pos) {
        self.move_all(&mut |_| pos);
    }

    /// Replaces the position of this node and of each descendant with the result of `moved`.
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

    /// Looks up a map key. Unlike `node[key]`, this tells a missing key from a null value.
    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::Map(map) => map.get(key),
            _ => None,
        }
    }

    /// Returns the node at a dotted path such as `spec.replicas`, or a null node if it is missing.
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

    /// Whether the value is null, an empty string, an empty list or an empty map.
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

    /// Iterates over a map's entries, sorted bytewise by key. Other values have no entries.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> + Clone {
        let entries = match &self.value {
            Value::Map(map) => map.entries(),
            _ => &[],
        };
        entries.iter().map(|(key, node)| (key.as_str(), node))
    }

    pub(super) fn children(&self) -> impl Iterator<Item = &Node> {
        let values = self.entries().map(|(_, value)| value);
        self.items().iter().chain(values)
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    /// Returns how many levels of descendants this node has: 0 for a scalar.
    pub fn depth(&self) -> usize {
        let below = self.children().map(|child| child.depth() + 1);
        below.max().unwrap_or_default()
    }

    /// Names the value's type for use in a message, such as "a string".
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

    /// Returns the node at a dotted path, creating it and any missing parent maps.
    pub fn make(&mut self, path: &str) -> &mut Node {
        let mut node = self;
        for key in path.split('.') {
            node = node.make_key(key);
        }
        node
    }

    /// Returns the value of one key, which may contain dots, creating it if it is missing.
    pub fn make_key(&mut self, key: &str) -> &mut Node {
        self.map_mut().slot(key)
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

    /// Returns the items of the list at a dotted path, or an empty slice if there is no list.
    pub fn items_mut(&mut self, path: &str) -> &mut [Node] {
        match self.get_mut(path).map(|node| &mut node.value) {
            Some(Value::Seq(items)) => items,
            _ => &mut [],
        }
    }

    /// Sets a map key. A new value with no source position keeps the old value's position.
    pub fn set(&mut self, key: &str, value: impl Into<Node>) {
        let slot = self.map_mut().slot(key);
        let node = value.into();
        *slot = Node::new(node.value, node.pos.or(slot.pos));
    }

    /// Returns this map with `key` set to `value`, as by [`Node::set`].
    pub fn with(mut self, key: &str, value: impl Into<Node>) -> Node {
        self.set(key, value);
        self
    }

    /// Sets a map key, or removes the key if the new value is null or empty.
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

    /// Returns this node's map. If the node is not a map, it is first replaced by an empty map.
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

/// Two nodes are equal if their values are equal. Source positions are ignored.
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
