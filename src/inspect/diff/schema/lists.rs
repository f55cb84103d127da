//! Compares what two schemas say about repeated items in a list.

use std::collections::HashSet;

use super::{Impact, SchemaComparer};
use crate::inspect::diff::Rule;
use crate::inspect::diff::field_change::FieldChange;
use crate::inspect::diff::stored::{Shape, Stored, UNDECLARED, gains_defaults};
use crate::model::kube::crd::schema::Schema;

/// What tells the items of a list apart, as set by `x-kubernetes-list-type`.
#[derive(PartialEq)]
enum Identity<'a> {
    /// Items may repeat.
    None,
    WholeItem,
    Keys(HashSet<&'a str>),
}

impl<'a> Identity<'a> {
    fn of(list: Schema<'a>) -> Identity<'a> {
        match list.list_type().or_empty() {
            "set" => Identity::WholeItem,
            "map" => Identity::Keys(list.list_map_keys().strs().collect()),
            _ => Identity::None,
        }
    }
}

impl SchemaComparer {
    pub(super) fn compare_uniqueness(&mut self, old: &Stored, new: Shape, path: &str) {
        if !self.can_repeat_items(old, new) {
            return;
        }

        let before = old.shape.schema;
        if Identity::of(before) == Identity::of(new.schema) {
            let text = "is a set whose items may be equal once new defaults are filled in";
            let change = FieldChange::new(Rule::DefaultChanged, path, text);
            return self.found.add(Impact::Refuses, change);
        }
        let text = if before.list_type() == new.schema.list_type() {
            "changes `x-kubernetes-list-map-keys`"
        } else {
            "changes `x-kubernetes-list-type`"
        };
        let change = FieldChange::new(Rule::SchemaChanged, path, text);
        let explanation = "and a stored list may have items that now count as repeats";
        self.found.add_refusal(change, explanation);
    }

    /// Whether a stored list can have two items that the new schema takes for the same.
    pub(super) fn can_repeat_items(&mut self, old: &Stored, new: Shape) -> bool {
        let items = old.shape.items();
        let stay_distinct = match (Identity::of(old.shape.schema), Identity::of(new.schema)) {
            (_, Identity::None) | (Identity::Keys(_), Identity::WholeItem) => true,
            (Identity::None, _) => false,
            (Identity::Keys(before), Identity::Keys(after)) => before.is_subset(&after),
            (Identity::WholeItem, Identity::WholeItem) => !gains_defaults(items, new.items()),
            (Identity::WholeItem, Identity::Keys(keys)) => {
                let has_only_keys = items.field(UNDECLARED).is_none()
                    && items.field_names().all(|name| keys.contains(name));
                has_only_keys && !gains_defaults(items, new.items())
            }
        };
        !stay_distinct && self.solver.can_have_items(old, 2)
    }
}
