//! `Object`: one Kubernetes object of any kind, held as a YAML tree.

use std::fmt;

use super::Kind;
use super::meta::{Header, Meta};
use crate::model::view::Field;
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

/// An object's index in its `Collection`, which identifies the object there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(super) usize);

#[derive(Clone, Debug)]
pub struct Object {
    pub id: ObjectId,
    pub kind: Kind,
    pub node: Node,
    /// The approximate size in bytes of the object's source text, used to balance parallel work.
    pub size: usize,
}

/// A typed view of a whole Kubernetes object, such as `Deployment` or `Service`.
pub trait ObjectView<'a>: Copy {
    const KINDS: &'static [Kind];

    /// Wraps `object` in this view without checking its kind, which the caller must know.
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

    /// Returns the object as the typed view `V`, or `None` if the object is of another kind.
    pub fn read_as<'a, V: ObjectView<'a>>(&'a self) -> Option<V> {
        V::KINDS.contains(&self.kind).then(|| V::assume(self))
    }

    pub fn api_version(&self) -> &str {
        self.header().api_version().or_empty()
    }

    /// The API group from `apiVersion`, which is empty for Kubernetes' core group.
    pub fn group(&self) -> &str {
        match self.api_version().split_once('/') {
            Some((group, _)) => group,
            None => "",
        }
    }

    pub fn version(&self) -> &str {
        let api_version = self.api_version();
        match api_version.split_once('/') {
            Some((_, version)) => version,
            None => api_version,
        }
    }

    pub fn kind_name(&self) -> &str {
        self.header().kind().or_empty()
    }

    pub fn name(&self) -> &str {
        self.meta().name().or_empty()
    }

    pub fn namespace(&self) -> &str {
        self.meta().namespace().or_empty()
    }

    /// The position of `metadata.name`, which is where a finding about the whole object points.
    pub fn name_pos(&self) -> Pos {
        self.meta().name().pos()
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let meta = self.meta();
        match meta.name().get().or(meta.generate_name().get()) {
            Some(name) => write!(f, "{} `{name}`", self.kind_name()),
            None => write!(f, "this {}", self.kind_name()),
        }
    }
}

/// Wraps the objects in one `kind: List` object, as `kubectl get` does.
pub fn list_of(objects: Vec<Node>) -> Node {
    map! { "apiVersion": "v1", "kind": "List", "items": objects }
}
