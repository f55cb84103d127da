//! Objects on a running cluster: their status, and those that ask OLM for an install.

pub mod olm_v0;
pub mod olm_v1;
pub mod resource;
pub mod webhooks;
pub mod workload;

use jiff::Timestamp;

use super::kube::meta::Meta;
use super::view::{Int, List, Text, views};
use crate::text::yaml::{Node, map};

views! {
    /// The fields that any object on a cluster may have.
    Live {
        api_version: Text = "apiVersion";
        kind: Text = "kind";
        meta: Meta = "metadata";
        uid: Text = "metadata"."uid";
        created_at: Text = "metadata"."creationTimestamp";
        deleted_at: Text = "metadata"."deletionTimestamp";
        conditions: List<Condition> = "status"."conditions";
    }

    Condition {
        name: Text = "type";
        status: Text = "status";
        reason: Text = "reason";
        message: Text = "message";
        changed_at: Text = "lastTransitionTime";
        generation: Int = "observedGeneration";
    }

    /// The API server's answer to a request for a list.
    Listing {
        items: List<Live> = "items";
    }
}

impl<'a> Live<'a> {
    pub fn name(self) -> &'a str {
        self.meta().name().or_empty()
    }

    pub fn namespace(self) -> Option<&'a str> {
        self.meta().namespace().non_empty()
    }

    pub fn label(self, key: &str) -> Option<&'a str> {
        self.meta().labels().at(key).get()
    }

    pub fn annotation(self, key: &str) -> Option<&'a str> {
        self.meta().annotations().at(key).get()
    }

    pub fn is_being_deleted(self) -> bool {
        self.deleted_at().is_set()
    }

    pub fn is_owned_by(self, owner: Live) -> bool {
        self.meta()
            .owners()
            .iter()
            .any(|it| it.uid() == owner.uid())
    }

    pub fn condition(self, name: &str) -> Option<Condition<'a>> {
        self.conditions().iter().find(|it| it.name() == name)
    }

    pub fn true_condition(self, name: &str) -> Option<Condition<'a>> {
        self.condition(name).filter(|it| it.status() == "True")
    }

    /// A merge patch after which none of `owners` owns this object.
    pub fn patch_without_owners(self, owners: &[Live]) -> Node {
        let all = self.meta().owners().iter();
        let kept: Vec<_> = all
            .filter(|it| owners.iter().all(|owner| owner.uid() != it.uid()))
            .collect();
        map! { "metadata": map! { "ownerReferences": kept } }
    }

    /// A merge patch that sets the finalizers, and fails if the object has changed since.
    pub fn finalizers_patch(self, finalizers: Vec<&str>) -> Node {
        let metadata =
            map! { "resourceVersion": self.meta().resource_version(), "finalizers": finalizers };
        map! { "metadata": metadata }
    }
}

impl Text<'_> {
    pub fn time(self) -> Option<Timestamp> {
        self.get()?.parse().ok()
    }
}

/// Gives `view.live()` to views of whole objects.
macro_rules! live_objects {
    ($($view:ident),+) => {$(
        impl<'a> $view<'a> {
            pub fn live(self) -> $crate::model::live::Live<'a> {
                $crate::model::live::Live::of(self.node())
            }
        }
    )+};
}
use live_objects;

/// A merge patch that removes an annotation.
pub fn annotation_removal(key: &str) -> Node {
    let annotations = Node::from_iter([(key, Node::default())]);
    map! { "metadata": map! { "annotations": annotations } }
}
