//! Views of lists, and of maps whose keys are the author's own. An absent one is empty.

use std::marker::PhantomData;

use super::{Field, Text, View};
use crate::text::source::{Placed, Pos};
use crate::text::yaml::Node;

macro_rules! collection {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a, T>(Field<'a>, PhantomData<T>);

        // Every collection has these, whether or not it needs them.
        #[allow(dead_code)]
        impl<'a, T: View<'a>> $name<'a, T> {
            pub fn of(node: &'a Node) -> Self {
                Self::from_field(Field::root(node))
            }

            pub fn node(self) -> &'a Node {
                self.0.node()
            }

            pub fn pos(self) -> Pos {
                self.0.pos()
            }

            pub fn is_set(self) -> bool {
                !self.node().is_null()
            }

            pub fn is_empty(self) -> bool {
                self.node().is_empty()
            }
        }

        impl<'a, T: View<'a>> View<'a> for $name<'a, T> {
            fn from_field(field: Field<'a>) -> Self {
                Self(field, PhantomData)
            }
        }

        impl<T> Placed for $name<'_, T> {
            fn pos(&self) -> Pos {
                self.0.pos()
            }
        }

        impl<T> From<$name<'_, T>> for Node {
            fn from(view: $name<'_, T>) -> Node {
                view.0.node().clone()
            }
        }
    };
}

collection!(List);
collection!(Dict);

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

    /// For the lists of a rule, in which `*` stands for anything.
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
    /// The view of a key's value, which may be absent.
    pub fn at(self, key: &str) -> T {
        T::from_field(self.0.child(key))
    }

    pub fn contains(self, key: &str) -> bool {
        !self.node()[key].is_null()
    }

    /// In byte order of the keys.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, T)> + Clone {
        let entries = self.node().entries();
        entries.map(move |(key, node)| (key, T::from_field(self.0.inner(node))))
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> + Clone {
        self.node().entries().map(|(key, _)| key)
    }
}
