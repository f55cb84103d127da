//! Compares two schemas of a custom resource by one question: does every value that the old one
//! stored still fit the new one, and is all of it kept?

mod lists;
mod outcome;
mod values;

use std::collections::BTreeSet;

use super::Rule;
use super::field_change::FieldChange;
use super::stored::{Shape, Solver, Stored, UNDECLARED};
use crate::model::kube::crd::Crd;
use crate::model::kube::crd::schema::Schema;
pub use outcome::{Comparison, Impact, Outcome};

/// Compares the schema under which resources were stored with a schema of the CRD `new_crd`.
pub fn compare(old: Schema, new: Schema, new_crd: Crd) -> Comparison {
    let mut comparer = SchemaComparer::default();
    if old.node() != new.node() {
        // Only declared fields count as stored, even in an old CRD that pruned nothing.
        let stored = Stored::at(Shape::of_resource(old));
        comparer.compare(&stored, Shape::of_resource_in(new_crd, new), "");
    }
    comparer.found
}

#[derive(Default)]
struct SchemaComparer {
    solver: Solver,
    found: Comparison,
}

impl SchemaComparer {
    fn compare<'a>(&mut self, old: &Stored<'a>, new: Shape<'a>, path: &str) {
        if new.accepts_all_of(old.shape) {
            return;
        }
        if new.keeps_everything() {
            self.found.looser_rules += 1;
            return;
        }
        if self.breaks_type(old, new, path) {
            return;
        }

        self.compare_values(old, new, path);
        if self.solver.can_be_object(old) {
            self.compare_fields(old, new, path);
            self.compare_undeclared_fields(old, new, path);
        }
        // The items of a value without a schema have no schema either, so this would never end.
        let has_schema = !old.shape.is_free() || !new.is_free();
        if has_schema && self.solver.can_have_items(old, 1) {
            self.compare(&old.items(), new.items(), &format!("{path}[]"));
        }
    }

    fn compare_fields<'a>(&mut self, old: &Stored<'a>, new: Shape<'a>, path: &str) {
        let names: BTreeSet<_> = old.shape.field_names().chain(new.field_names()).collect();
        for name in names {
            let path = format!("{path}.{name}");
            match (old.field(name), new.field(name)) {
                (Some(before), Some(after)) => self.compare(&before, after, &path),
                (Some(before), None) => self.report_loss(&before, FieldChange::removal(&path)),
                (None, Some(_)) => self.found.new_fields += 1,
                (None, None) => {}
            }
            let declared = |shape: Shape<'a>| shape.schema.properties().at(name);
            self.check_default(declared(old.shape), declared(new), &path);
        }
    }

    /// Compares the values of a map, or the fields that are kept as unknown.
    fn compare_undeclared_fields<'a>(&mut self, old: &Stored<'a>, new: Shape<'a>, path: &str) {
        let values = format!("{path}.*");
        match (old.field(UNDECLARED), new.field(UNDECLARED)) {
            (Some(before), Some(after)) => self.compare(&before, after, &values),
            (Some(before), None) if before.shape.schema.is_schema() => {
                self.report_loss(&before, FieldChange::removal(&values));
            }
            (Some(before), None) => {
                let text = "no longer keeps unknown fields";
                self.report_loss(&before, FieldChange::new(Rule::FieldRemoved, path, text));
            }
            (None, Some(after)) if after.schema.is_schema() => self.found.new_fields += 1,
            (None, Some(_)) => self.found.looser_rules += 1,
            (None, None) => {}
        }
    }

    fn report_loss(&mut self, pruned: &Stored, change: FieldChange) {
        if self.solver.can_exist(pruned) {
            self.found.add(Impact::Loses, change);
        } else {
            self.found.met_rules += 1;
        }
    }
}
