//! Conversions from Rust values (strings, numbers, vectors and so on) to YAML nodes.

use super::{Map, Node, Value};
use crate::text::source::Pos;

/// Builds a map node from `"key": value` pairs, leaving out the pairs whose value is null.
macro_rules! map {
    ($($key:literal: $value:expr),* $(,)?) => {{
        let mut entries: Vec<(&str, $crate::text::yaml::Node)> = vec![$(($key, $value.into())),*];
        entries.retain(|(_, node)| !node.is_null());
        entries.into_iter().collect::<$crate::text::yaml::Node>()
    }};
}
pub(crate) use map;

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
