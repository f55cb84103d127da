//! A collection of Kubernetes objects, kept in input order and indexed by kind and name.

use std::collections::hash_map::DefaultHasher;
use std::collections::{HashMap, HashSet};
use std::hash::Hasher;

use super::{Kind, Object, ObjectId, ObjectView};

#[derive(Debug, Default)]
pub struct Collection {
    objects: Vec<Object>,
    by_name: HashMap<u64, Vec<ObjectId>>,
}

impl Collection {
    /// Collects and indexes the objects. Of several identical copies, only the first is kept.
    pub fn new(objects: impl IntoIterator<Item = Object>) -> Collection {
        let mut collection = Collection::default();
        // The JSON of objects that share a name, to detect copies. Others need no serializing.
        let mut contents = HashSet::new();
        for mut object in objects {
            let namesakes = collection.by_name.entry(key_of(&object)).or_default();
            if let [first] = namesakes[..] {
                contents.insert(collection.objects[first.0].node.to_json());
            }
            if namesakes.is_empty() || contents.insert(object.node.to_json()) {
                object.id = ObjectId(collection.objects.len());
                namesakes.push(object.id);
                collection.objects.push(object);
            }
        }
        collection
    }

    pub fn iter(&self) -> impl Iterator<Item = &Object> + Clone {
        self.objects.iter()
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Object> + Clone {
        self.iter().filter(move |object| object.kind == kind)
    }

    pub fn all<'a, V: ObjectView<'a>>(&'a self) -> impl Iterator<Item = V> + Clone {
        self.iter().filter_map(Object::read_as)
    }

    /// The objects of this kind and name, in any namespace. It finds none for `Kind::Other`.
    pub fn named<'a>(&'a self, kind: Kind, name: &str) -> Vec<&'a Object> {
        let ids = self.by_name.get(&key(kind, name)).into_iter().flatten();
        ids.map(|id| &self.objects[id.0])
            .filter(|object| object.kind == kind && object.name() == name)
            .collect()
    }

    /// Finds an object by kind, name and namespace. If only one object has that kind and name, its
    /// namespace is ignored, because kustomize bases often leave the placeholder `system` there.
    pub fn find(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Object> {
        let namesakes = self.named(kind, name);
        if let [only] = namesakes[..] {
            return Some(only);
        }
        namesakes
            .into_iter()
            .find(|object| object.namespace() == namespace)
    }

    pub fn into_objects(self) -> Vec<Object> {
        self.objects
    }
}

fn key_of(object: &Object) -> u64 {
    if object.kind != Kind::Other {
        return key(object.kind, object.name());
    }
    // Add the kind's name to avoid collisions, since custom resource samples often share one name.
    let name = format!("{}/{}", object.kind_name(), object.name());
    key(object.kind, &name)
}

/// Hashes a kind and a name into an index key, so that a lookup need not allocate a `String`.
fn key(kind: Kind, name: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write_u8(kind as u8);
    hasher.write(name.as_bytes());
    hasher.finish()
}
