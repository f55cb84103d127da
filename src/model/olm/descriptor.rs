//! Descriptors, which tell a console how to show the fields of a custom resource.

use super::apis::{CrdEntry, Descriptor};
use crate::model::view::{Any, List};
use crate::text::yaml::{Node, map};

/// Whether a field is under a custom resource's `spec` or under its `status`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Spec,
    Status,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Spec, Side::Status];

    pub fn name(self) -> &'static str {
        match self {
            Side::Spec => "spec",
            Side::Status => "status",
        }
    }
}

impl<'a> CrdEntry<'a> {
    pub fn descriptors_of(self, side: Side) -> List<'a, Descriptor<'a>> {
        match side {
            Side::Spec => self.spec_descriptors(),
            Side::Status => self.status_descriptors(),
        }
    }
}

/// The fields of a spec or status descriptor to write into a CSV. Empty optional ones are omitted.
pub struct NewDescriptor<'a> {
    pub path: &'a str,
    pub display_name: String,
    pub description: Node,
    pub hints: Vec<String>,
    pub value: Option<Any<'a>>,
}

impl From<NewDescriptor<'_>> for Node {
    fn from(new: NewDescriptor) -> Node {
        let mut node = map! { "path": new.path, "displayName": new.display_name };
        node.set_or_remove("description", new.description);
        node.set_or_remove("x-descriptors", new.hints);
        node.set_or_remove("value", new.value);
        node
    }
}
