//! Compares the old and new schema of a CRD version, for changes that reject or prune valid data.

use super::field_change::{FieldChange, retyping};
use super::keywords::{self, Effect};
use super::{Changes, Rule};
use crate::finding::count;
use crate::model::kube::crd::schema::Schema;

pub fn compare(old: Schema, new: Schema, subject: &str, out: &mut Changes) {
    let mut walk = SchemaComparer {
        subject,
        out,
        new_fields: 0,
        looser_rules: 0,
    };
    walk.compare_field(old, new, "");
    walk.report_totals();
}

/// Compares two schemas recursively. New fields and relaxed constraints are counted, not listed.
struct SchemaComparer<'a> {
    subject: &'a str,
    out: &'a mut Changes,
    new_fields: usize,
    looser_rules: usize,
}

impl SchemaComparer<'_> {
    fn compare_field(&mut self, old: Schema, new: Schema, path: &str) {
        if old.node() == new.node() {
            return;
        }
        if let Some(change) = retyping(old, new, path) {
            self.report(change);
            return;
        }

        self.compare_keywords(old, new, path);
        self.compare_properties(old, new, path);
        self.compare_elements(old.items(), new.items(), &format!("{path}[]"));
        self.compare_elements(
            old.additional_properties(),
            new.additional_properties(),
            &format!("{path}.*"),
        );
    }

    fn compare_keywords(&mut self, old: Schema, new: Schema, path: &str) {
        for effect in keywords::effects(old, new) {
            match effect {
                Effect::Nothing => {}
                Effect::Loosens => self.looser_rules += 1,
                Effect::Requires(names) => {
                    for name in names {
                        self.report(FieldChange::requirement(path, &name));
                    }
                }
                Effect::Change(rule, text) => self.report(FieldChange::new(rule, path, text)),
            }
        }
    }

    fn compare_properties(&mut self, old: Schema, new: Schema, path: &str) {
        for (name, before) in old.properties().iter() {
            let path = format!("{path}.{name}");
            match new.properties().at(name).if_set() {
                Some(after) => self.compare_field(before, after, &path),
                None => self.report(FieldChange::removal(&path)),
            }
        }
        for name in new.properties().keys() {
            if !old.properties().contains(name) {
                self.new_fields += 1;
            }
        }
    }

    /// Compares two `items` schemas of a list, or two `additionalProperties` schemas of a map.
    fn compare_elements(&mut self, old: Schema, new: Schema, path: &str) {
        let now_allows_anything = new.node().is_true();
        if old.is_schema() && new.is_schema() {
            self.compare_field(old, new, path);
        } else if new.is_schema() {
            self.new_fields += 1;
        } else if old.is_schema() && !now_allows_anything {
            self.report(FieldChange::removal(path));
        }
    }

    fn report(&mut self, change: FieldChange) {
        self.out.add(change.rule, self.subject, change.to_string());
    }

    fn report_totals(self) {
        let mut totals = Vec::new();
        if self.new_fields > 0 {
            totals.push(count(self.new_fields, "new field"));
        }
        if self.looser_rules > 0 {
            totals.push(count(self.looser_rules, "looser rule"));
        }
        if !totals.is_empty() {
            let text = totals.join(", ");
            self.out.add(Rule::SchemaWidened, self.subject, text);
        }
    }
}
