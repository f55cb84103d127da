//! Typed views of YAML lists (`List`) and maps with arbitrary keys (`Dict`). Absent reads as empty.

use super::{Text, View, view_of_field};
use crate::text::yaml::Node;

view_of_field! { List<T> }
view_of_field! { Dict<T> }

impl<'a, T: View<'a>> List<'a, T> {
    pub fn iter(self) -> Items<'a, T> {
        Items {
            list: self,
            nodes: self.node().items().iter(),
        }
    }

    pub fn len(self) -> usize {
        self.node().items().len()
    }

    pub fn first(self) -> Option<T> {
        self.iter().next()
    }
}

impl<'a> List<'a, Text<'a>> {
    pub fn strs(self) -> impl Iterator<Item = &'a str> + Clone {
        self.iter().map(Text::or_empty)
    }

    pub fn contains(self, text: &str) -> bool {
        self.iter().any(|item| item == text)
    }

    /// Whether the list contains `text` or the wildcard `*`, as in an RBAC or webhook rule.
    pub fn covers(self, text: &str) -> bool {
        self.contains(text) || self.contains("*")
    }
}

impl<'a, T: View<'a>> IntoIterator for List<'a, T> {
    type Item = T;
    type IntoIter = Items<'a, T>;

    fn into_iter(self) -> Items<'a, T> {
        self.iter()
    }
}

#[derive(Clone, Debug)]
pub struct Items<'a, T> {
    list: List<'a, T>,
    nodes: std::slice::Iter<'a, Node>,
}

impl<'a, T: View<'a>> Iterator for Items<'a, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let node = self.nodes.next()?;
        Some(T::from_field(self.list.0.inner(node)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.nodes.size_hint()
    }
}

impl<'a, T: View<'a>> Dict<'a, T> {
    /// Returns a view of the value for `key`. If the key is absent, the view is unset.
    pub fn at(self, key: &str) -> T {
        T::from_field(self.0.child(key))
    }

    pub fn contains(self, key: &str) -> bool {
        !self.node()[key].is_null()
    }

    /// Iterates over the map's keys and values, sorted by key in byte order.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, T)> + Clone {
        let entries = self.node().entries();
        entries.map(move |(key, node)| (key, T::from_field(self.0.inner(node))))
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> + Clone {
        self.node().entries().map(|(key, _)| key)
    }
}
