//! Builds and edits an entry of a CSV's `spec.customresourcedefinitions.owned`.

use super::apis::CrdEntry;
use super::descriptor::Side;
use crate::text::yaml::{Node, map};

/// The keys of an owned CRD's entry that hold its lists of resources and descriptors.
const DETAILS: [&str; 3] = ["resources", "specDescriptors", "statusDescriptors"];

/// An editable entry of a CSV's owned CRDs. [`CrdEntry`] is the read-only view.
#[derive(Clone, Debug)]
pub struct OwnedCrd(Node);

/// An item of an owned CRD's `resources`: a kind of object that the operator creates for that CRD.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    pub kind: String,
    pub version: String,
    pub name: String,
}

impl OwnedCrd {
    pub fn new(kind: &str, version: &str) -> OwnedCrd {
        OwnedCrd(map! { "kind": kind, "version": version })
    }

    pub fn copy_of(entry: CrdEntry) -> OwnedCrd {
        OwnedCrd(entry.into())
    }

    pub fn view(&self) -> CrdEntry<'_> {
        CrdEntry::of(&self.0)
    }

    pub fn set_name(&mut self, plural: &str, group: &str) {
        self.0.set("name", format!("{plural}.{group}"));
    }

    pub fn set_display_name(&mut self, name: &str) {
        self.0.set("displayName", name);
    }

    pub fn set_description(&mut self, description: Node) {
        self.0.set_or_remove("description", description);
    }

    pub fn set_resources(&mut self, resources: Vec<Resource>) {
        self.0.set("resources", resources);
    }

    pub fn set_descriptors(&mut self, side: Side, descriptors: Vec<Node>) {
        let key = match side {
            Side::Spec => "specDescriptors",
            Side::Status => "statusDescriptors",
        };
        self.0.set_or_remove(key, descriptors);
    }

    /// Whether this entry lists any resources, spec descriptors or status descriptors.
    pub fn has_details(&self) -> bool {
        DETAILS.iter().any(|key| !self.0[key].is_empty())
    }

    pub fn has_details_of(&self, other: &OwnedCrd) -> bool {
        DETAILS.iter().all(|key| self.0[key] == other.0[key])
    }

    pub fn copy_details_of(&mut self, other: &OwnedCrd) {
        for key in DETAILS {
            self.0.set_or_remove(key, &other.0[key]);
        }
    }
}

impl From<OwnedCrd> for Node {
    fn from(entry: OwnedCrd) -> Node {
        entry.0
    }
}

impl From<Resource> for Node {
    fn from(resource: Resource) -> Node {
        map! { "kind": resource.kind, "name": resource.name, "version": resource.version }
    }
}
