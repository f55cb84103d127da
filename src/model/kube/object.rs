//! One Kubernetes object.

use std::fmt;
use std::ops::Deref;

use super::Kind;
use super::meta::{Header, Meta};
use crate::model::view::Field;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Tells apart the objects of one collection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(super) usize);

#[derive(Clone, Debug)]
pub struct Object {
    pub id: ObjectId,
    pub kind: Kind,
    pub node: Node,
    /// The length of the text that it was read from, to plan work by.
    pub size: usize,
}

/// A view of a whole object.
pub trait ObjectView<'a>: Copy {
    const KINDS: &'static [Kind];

    /// For an object whose kind is known.
    fn assume(object: &'a Object) -> Self;
}

impl Object {
    pub fn new(node: Node) -> Object {
        let mut object = Object {
            id: ObjectId::default(),
            kind: Kind::Other,
            node,
            size: 0,
        };
        object.kind = Kind::of(object.group(), object.kind_name());
        object
    }

    pub fn field(&self) -> Field<'_> {
        Field::root(&self.node)
    }

    pub fn header(&self) -> Header<'_> {
        Header::of(&self.node)
    }

    pub fn meta(&self) -> Meta<'_> {
        self.header().meta()
    }

    /// The object as a view, if it is of that kind.
    pub fn read_as<'a, V: ObjectView<'a>>(&'a self) -> Option<V> {
        V::KINDS.contains(&self.kind).then(|| V::assume(self))
    }

    pub fn api_version(&self) -> &str {
        self["apiVersion"].str()
    }

    pub fn group(&self) -> &str {
        self.api_version()
            .split_once('/')
            .map_or("", |(group, _)| group)
    }

    pub fn version(&self) -> &str {
        self.api_version()
            .split_once('/')
            .map_or(self.api_version(), |(_, version)| version)
    }

    pub fn kind_name(&self) -> &str {
        self["kind"].str()
    }

    pub fn name(&self) -> &str {
        self["metadata"]["name"].str()
    }

    pub fn namespace(&self) -> &str {
        self["metadata"]["namespace"].str()
    }

    pub fn annotation(&self, key: &str) -> &Node {
        &self["metadata"]["annotations"][key]
    }

    /// Where a finding about the whole object points.
    pub fn name_pos(&self) -> Pos {
        self.pos_of("metadata.name")
    }
}

impl Deref for Object {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}

impl std::borrow::Borrow<Node> for Object {
    fn borrow(&self) -> &Node {
        &self.node
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self["metadata"]["name"]
            .as_str()
            .or(self["metadata"]["generateName"].as_str())
        {
            Some(name) => write!(f, "{} `{name}`", self.kind_name()),
            None => write!(f, "this {}", self.kind_name()),
        }
    }
}
