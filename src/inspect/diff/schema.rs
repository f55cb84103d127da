//! Compares the old and new schema of a CRD version, for changes that reject or prune valid data.

use std::fmt;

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

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FieldChange {
    pub rule: Rule,
    path: String,
    /// The description of the change, printed after the field's path, such as "is removed".
    text: String,
}

impl FieldChange {
    pub fn new(rule: Rule, path: &str, text: impl Into<String>) -> FieldChange {
        FieldChange {
            rule,
            path: path.to_owned(),
            text: text.into(),
        }
    }

    pub fn removal(path: &str) -> FieldChange {
        FieldChange::new(Rule::FieldRemoved, path, "is removed")
    }

    pub fn requirement(parent: &str, name: &str) -> FieldChange {
        let path = format!("{parent}.{name}");
        FieldChange::new(Rule::FieldRequired, &path, "is now required")
    }
}

impl fmt::Display for FieldChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            write!(f, "the resource {}", self.text)
        } else {
            write!(f, "`{}` {}", self.path.trim_start_matches('.'), self.text)
        }
    }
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

pub fn retyping(old: Schema, new: Schema, path: &str) -> Option<FieldChange> {
    if type_of(old) == type_of(new) {
        return None;
    }
    let text = format!("changes from {} to {}", type_of(old), type_of(new));
    Some(FieldChange::new(Rule::FieldRetyped, path, text))
}

fn type_of(schema: Schema<'_>) -> &str {
    if schema.int_or_string().is_true() {
        "integer-or-string"
    } else {
        schema.type_name().get().unwrap_or("any type")
    }
}
