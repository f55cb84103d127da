//! An object on its way through a kustomization, with the names that it had before.

use crate::model::kube::meta::Header;
use crate::model::kube::{Kind, Object};
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value, map};

/// The length of the hash that kustomize appends to the name of a generated object.
const HASH_LENGTH: usize = 10;

/// An object whose values have the positions of the lines that last set them.
pub struct Resource {
    pub object: Object,
    /// The object's header before each change of its name or namespace, oldest first.
    pub former: Vec<Object>,
    /// Whether a generator made the object, so that its built name may end in a hash.
    pub(super) is_generated: bool,
    /// Whether a patch could not be replayed, so that no line is known to be the last writer.
    pub(super) has_missed_patch: bool,
    /// Each key that a patch removed, after the position of its map.
    pub(super) removed_keys: Vec<(Pos, String)>,
}

impl Resource {
    /// Makes a resource of a document that no step has changed yet.
    pub fn new(node: Node) -> Resource {
        Resource {
            object: plain_object(node),
            former: Vec::new(),
            is_generated: false,
            has_missed_patch: false,
            removed_keys: Vec::new(),
        }
    }

    /// Returns the object under each name and namespace that it has had, oldest first.
    pub fn identities(&self) -> impl Iterator<Item = &Object> {
        self.former.iter().chain([&self.object])
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.identities().map(Object::name)
    }

    /// Whether kustomize may give this resource the name `built`.
    pub(super) fn is_built_as(&self, built: &str) -> bool {
        let name = self.object.name();
        built == name || (self.is_generated && without_hash(built) == Some(name))
    }

    /// Records the current name and namespace, by which later steps may still select the object.
    pub(super) fn remember_identity(&mut self) {
        let header = self.object.header();
        let meta = header.meta();
        self.former.push(plain_object(map! {
            "apiVersion": header.api_version(),
            "kind": header.kind(),
            "metadata": map! { "name": meta.name(), "namespace": meta.namespace() },
        }));
    }

    pub(super) fn rename(&mut self, name: &str) {
        if name != self.object.name() {
            self.remember_identity();
            self.object.node.make("metadata").set("name", name);
        }
    }
}

/// Returns a generated object's name without its hash, or `None` if the name ends in no hash.
pub(super) fn without_hash(name: &str) -> Option<&str> {
    let (stem, hash) = name.rsplit_once('-')?;
    (hash.len() == HASH_LENGTH).then_some(stem)
}

/// Makes an object in which a CSV is a custom resource like any other, as it is to kustomize.
pub(super) fn plain_object(node: Node) -> Object {
    let mut object = Object::new(node);
    if object.kind == Kind::Csv {
        object.kind = Kind::Other;
    }
    object
}

/// Returns the documents, with each `List` replaced by its items.
pub fn objects_in(documents: Vec<Node>) -> Vec<Node> {
    let mut objects = Vec::new();
    for mut document in documents {
        let is_list = Header::of(&document).kind().or_empty().ends_with("List");
        match document.get_mut("items").map(|items| &mut items.value) {
            Some(Value::Seq(items)) if is_list => objects.extend(objects_in(std::mem::take(items))),
            _ => objects.push(document),
        }
    }
    objects
}
