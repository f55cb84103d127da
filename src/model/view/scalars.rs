//! Typed views of YAML scalars. `get()` returns `None` for an absent value or one of another type.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::view_of_field;
use crate::text::yaml::{Node, Value};

view_of_field! {
    /// A string field. As in Go, an absent string prints, compares and hashes as an empty one.
    Text
}
view_of_field! { Int }
view_of_field! { Number }
view_of_field! { Flag }
view_of_field! {
    /// A port field, which holds either a number or a name.
    Port
}

impl<'a> Text<'a> {
    pub fn get(self) -> Option<&'a str> {
        self.node().as_str()
    }

    pub fn non_empty(self) -> Option<&'a str> {
        self.get().filter(|text| !text.is_empty())
    }

    /// The string, or `""` if it is absent. Kubernetes and OLM mostly treat the two alike.
    pub fn or_empty(self) -> &'a str {
        self.node().str()
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.or_empty().fmt(f)
    }
}

impl PartialEq for Text<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.or_empty() == other.or_empty()
    }
}

impl Eq for Text<'_> {}

impl PartialEq<&str> for Text<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.or_empty() == *other
    }
}

impl Hash for Text<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.or_empty().hash(state);
    }
}

impl Borrow<str> for Text<'_> {
    fn borrow(&self) -> &str {
        self.or_empty()
    }
}

impl Int<'_> {
    pub fn get(self) -> Option<i64> {
        self.node().int()
    }
}

impl Number<'_> {
    pub fn get(self) -> Option<f64> {
        self.node().number()
    }
}

impl Flag<'_> {
    pub fn get(self) -> Option<bool> {
        match self.node().value {
            Value::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn is_true(self) -> bool {
        self.get() == Some(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PortRef<'a> {
    Number(i64),
    Name(&'a str),
}

impl<'a> Port<'a> {
    pub fn get(self) -> Option<PortRef<'a>> {
        match &self.node().value {
            Value::Int(number) => Some(PortRef::Number(*number)),
            Value::Str(name) => Some(PortRef::Name(name)),
            _ => None,
        }
    }

    /// Returns this port, or `own` if it is absent or 0, which is how `targetPort` defaults.
    pub fn or_number(self, own: i64) -> PortRef<'a> {
        match self.get() {
            None | Some(PortRef::Number(0)) => PortRef::Number(own),
            Some(port) => port,
        }
    }
}

impl fmt::Display for PortRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PortRef::Number(number) => number.fmt(f),
            PortRef::Name(name) => name.fmt(f),
        }
    }
}

impl From<PortRef<'_>> for Node {
    fn from(port: PortRef) -> Node {
        match port {
            PortRef::Number(number) => number.into(),
            PortRef::Name(name) => name.into(),
        }
    }
}
