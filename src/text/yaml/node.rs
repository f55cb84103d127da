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

/// Builds a map node. Null values are left out.
macro_rules! map {
    ($($key:literal: $value:expr),* $(,)?) => {{
        let entries: Vec<(&str, $crate::text::yaml::Node)> = vec![$(($key, $value.into())),*];
        entries.into_iter().filter(|(_, node)| !node.is_null()).collect::<$crate::text::yaml::Node>()
    }};
}
pub(crate) use map;

/// Readers treat an absent or mistyped value as empty; types are checked once, when an object is read.
impl Node {
    pub fn new(value: Value, pos: Pos) -> Node {
        Node { value, pos }
    }

    pub fn placed(self, pos: Pos) -> Node {
        Node { pos, ..self }
    }

    /// Unlike an index, it tells a key that is absent from one that is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        if let Value::Map(map) = &self.value {
            map.get(key)
        } else {
            None
        }
    }

    /// Follows a path of dot-separated keys.
    pub fn at(&self, path: &str) -> &Node {
        path.split('.').fold(self, |node, key| &node[key])
    }

    /// The position of a path, or of as much of it as exists.
    pub fn pos_of(&self, path: &str) -> Pos {
        path.split('.')
            .fold((self, self.pos), |(node, pos), key| {
                (&node[key], node[key].pos.or(pos))
            })
            .1
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Str(text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    pub fn str(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    pub fn int(&self) -> Option<i64> {
        if let Value::Int(number) = self.value {
            Some(number)
        } else {
            None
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
        if let Value::Seq(items) = &self.value {
            items
        } else {
            &[]
        }
    }

    pub fn strs(&self) -> impl Iterator<Item = &str> + Clone {
        self.items().iter().map(Node::str)
    }

    /// Whether this is a list that holds the string.
    pub fn has(&self, text: &str) -> bool {
        self.strs().any(|item| item == text)
    }

    /// A map's entries in byte order of their keys.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> + Clone {
        let entries = if let Value::Map(map) = &self.value {
            map.entries()
        } else {
            &[]
        };
        entries.iter().map(|(key, node)| (key.as_str(), node))
    }

    /// Visits this node and all below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.items().iter().for_each(|item| item.walk(visit));
        self.entries().for_each(|(_, child)| child.walk(visit));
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
        path.split('.')
            .fold(self, |node, key| node.map_mut().slot(key))
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Node> {
        path.split('.')
            .try_fold(self, |node, key| match &mut node.value {
                Value::Map(map) => map.get_mut(key),
                _ => None,
            })
    }

    /// The items of the list at a path.
    pub fn items_mut(&mut self, path: &str) -> &mut [Node] {
        match self.get_mut(path) {
            Some(Node {
                value: Value::Seq(items),
                ..
            }) => items,
            _ => &mut [],
        }
    }

    /// Sets one key. A value without a position inherits that of the value it replaces.
    pub fn set(&mut self, key: &str, value: impl Into<Node>) {
        let (slot, node) = (self.map_mut().slot(key), value.into());
        *slot = Node {
            pos: node.pos.or(slot.pos),
            ..node
        };
    }

    /// Sets one key, or removes it if the value is empty.
    pub fn set_or_remove(&mut self, key: &str, value: impl Into<Node>) {
        let node = value.into();
        if node.is_empty() {
            drop(self.remove(key))
        } else {
            self.set(key, node)
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        if let Value::Map(map) = &mut self.value {
            map.remove(key)
        } else {
            None
        }
    }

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
        if let Value::Map(map) = &self.value {
            map.get(key).unwrap_or(&NULL)
        } else {
            &NULL
        }
    }
}

macro_rules! node_from {
    ($($source:ty: |$name:ident| $value:expr;)*) => {$(
        impl From<$source> for Node {
            fn from($name: $source) -> Node {
                Node::new($value, Pos::NONE)
            }
        }
    )*};
}

node_from! {
    Value: |value| value;
    bool: |flag| Value::Bool(flag);
    i64: |number| Value::Int(number);
    i32: |number| Value::Int(number.into());
    &str: |text| Value::Str(text.into());
    &String: |text| Value::Str(text.into());
    String: |text| Value::Str(text.into());
}

impl From<&Node> for Node {
    fn from(node: &Node) -> Node {
        node.clone()
    }
}

impl<T: Into<Node>> From<Vec<T>> for Node {
    fn from(items: Vec<T>) -> Node {
        Value::Seq(items.into_iter().map(Into::into).collect()).into()
    }
}

impl<T: Into<Node>> From<Option<T>> for Node {
    fn from(value: Option<T>) -> Node {
        value.map(Into::into).unwrap_or_default()
    }
}

impl<K: AsRef<str>, V: Into<Node>> FromIterator<(K, V)> for Node {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Node {
        let entries = entries
            .into_iter()
            .map(|(key, value)| (key.as_ref().into(), value.into()));
        Value::Map(Map::new(entries.collect(), |_, _| ())).into()
    }
}
