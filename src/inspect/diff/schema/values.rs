//! Compares the keywords of one place in two schemas, without the schemas of its fields and items.

use std::collections::HashSet;

use super::{Impact, SchemaComparer};
use crate::inspect::diff::Rule;
use crate::inspect::diff::field_change::{FieldChange, retyping, type_of};
use crate::inspect::diff::keywords::{Effect, judge, own_keywords};
use crate::inspect::diff::normalize::{changed_keys, unequal_keys};
use crate::inspect::diff::stored::{
    Keyword, Shape, Stored, gains_defaults, refuses_all_numbers, refuses_own_default,
};
use crate::model::kube::crd::schema::Schema;

/// The keywords that a value can meet as it is stored, and break once it is given a default.
const BROKEN_BY_DEFAULTS: [&str; 6] = ["enum", "maxProperties", "allOf", "anyOf", "oneOf", "not"];

impl SchemaComparer {
    /// Reports a new type that stored values may not have, and returns whether there is one.
    pub(super) fn breaks_type<'a>(&mut self, old: &Stored<'a>, new: Shape<'a>, path: &str) -> bool {
        let before = old.shape.schema;
        let Some(mut change) = retyping(before, new.schema, path) else {
            return false;
        };
        // The same `format` may mean something else for another type.
        let keeps_format = before.format() == new.schema.format();
        let breaks = self.solver.can_break(old, Keyword::Type, new)
            || (keeps_format && self.solver.can_break(old, Keyword::Format, new));
        if !breaks {
            self.found.met_rules += 1;
            return false;
        }

        if old.shape.is_free() {
            let wanted = type_of(new.schema);
            let text = format!("could hold any value, and now has the type {wanted}");
            change = FieldChange::new(Rule::FieldRetyped, path, text);
        }
        self.found.add(Impact::Refuses, change);
        true
    }

    pub(super) fn compare_values<'a>(&mut self, old: &Stored<'a>, new: Shape<'a>, path: &str) {
        let before = own_keywords(old.shape.schema);
        let after = own_keywords(new.schema);
        let changed = changed_keys(&before, &after);
        for key in unequal_keys(&before, &after) {
            if changed.contains(&key) {
                self.compare_keyword(key, old, new, path);
            } else if key == "enum" && self.solver.can_break(old, Keyword::Enum, new) {
                // The order of the values does not matter, but the order within one value does.
                self.report_broken(key, old.shape.schema, new.schema, path);
            }
        }

        if !new.keeps_null() && old.shape.keeps_null() && self.solver.can_be_null(old) {
            let change = FieldChange::new(Rule::FieldRetyped, path, "can no longer be null");
            self.found.add(Impact::Refuses, change);
        }
        self.compare_uniqueness(old, new, path);
        self.compare_defaulted(old, new, path);
    }

    fn compare_keyword<'a>(&mut self, key: &str, old: &Stored<'a>, new: Shape<'a>, path: &str) {
        let before = old.shape.schema;
        let effect = judge(key, &before.node()[key], &new.schema.node()[key]);
        match (key, Keyword::of_key(key), effect) {
            (_, Some(Keyword::Type), _) | (_, _, Effect::Nothing) => {}
            (_, Some(keyword), _) if self.solver.can_break(old, keyword, new) => {
                self.report_broken(key, before, new.schema, path);
            }
            (_, _, Effect::Loosens) => self.found.looser_rules += 1,
            (_, _, Effect::Requires(_)) => self.compare_required(old, new.schema, path),
            (_, Some(_), _) if new.schema.node()[key].is_null() => self.found.looser_rules += 1,
            (_, Some(_), _) => self.found.met_rules += 1,
            ("x-kubernetes-embedded-resource", ..) => self.compare_embedding(old, new, path),
            // What these keywords do is seen in the values that the two shapes keep.
            ("nullable" | "additionalProperties" | "x-kubernetes-preserve-unknown-fields", ..) => {}
            ("x-kubernetes-list-type" | "x-kubernetes-list-map-keys", ..)
                if self.can_repeat_items(old, new) => {}
            (_, _, Effect::Change(rule, text)) => {
                let change = FieldChange::new(rule, path, text);
                self.found.add(Impact::Alters, change);
            }
        }
    }

    /// Reports a changed keyword that stored values may break.
    fn report_broken(&mut self, key: &str, old: Schema, new: Schema, path: &str) {
        let (rule, text) = match judge(key, &old.node()[key], &new.node()[key]) {
            Effect::Change(rule, text) => (rule, text),
            _ => (Rule::SchemaChanged, format!("changes `{key}`")),
        };
        let change = FieldChange::new(rule, path, text);
        if refuses_all_numbers(new) {
            let explanation = "and a limit is not of the field's type and format, \
                               so no number fits";
            self.found.add_refusal(change, explanation);
        } else if rule == Rule::SchemaChanged {
            let explanation = "and stored values may not fit the new one";
            self.found.add_refusal(change, explanation);
        } else {
            self.found.add(Impact::Refuses, change);
        }
    }

    /// A new default does not help here, as OLM v0 validates what it reads through the old CRD.
    fn compare_required<'a>(&mut self, old: &Stored<'a>, new: Schema<'a>, path: &str) {
        let before: HashSet<_> = old.shape.schema.required().strs().collect();
        for name in new.required().strs().filter(|name| !before.contains(name)) {
            if self.solver.can_lack(old, name) {
                let change = FieldChange::requirement(path, name);
                self.found.add(Impact::Refuses, change);
            } else {
                self.found.met_rules += 1;
            }
        }
    }

    fn compare_embedding(&mut self, old: &Stored, new: Shape, path: &str) {
        if new.is_resource() && !old.shape.is_resource() && self.solver.can_be_object(old) {
            let text = "changes `x-kubernetes-embedded-resource`";
            let change = FieldChange::new(Rule::SchemaChanged, path, text);
            let explanation = "and now needs a valid `apiVersion`, `kind` and `metadata`";
            self.found.add_refusal(change, explanation);
        } else {
            self.found.looser_rules += 1;
        }
    }

    /// Reports the keywords that stored values break only because of the defaults that they gain.
    fn compare_defaulted<'a>(&mut self, old: &Stored<'a>, new: Shape<'a>, path: &str) {
        let mut keys = BROKEN_BY_DEFAULTS.to_vec();
        keys.retain(|key| !new.schema.node()[*key].is_null());
        if keys.is_empty() || !gains_defaults(old.shape, new) {
            return;
        }

        for key in keys {
            let Some(keyword) = Keyword::of_key(key) else {
                continue;
            };
            let is_changed = old.shape.schema.node()[key] != new.schema.node()[key];
            let is_reported = is_changed && self.solver.can_break(old, keyword, new);
            if !is_reported && self.solver.can_break_by_default(old, keyword, new) {
                let text = format!("may break its `{key}` once new defaults are filled in");
                let change = FieldChange::new(Rule::DefaultChanged, path, text);
                self.found.add(Impact::Refuses, change);
            }
        }
    }

    /// Reports a field's default that makes each object without that field invalid.
    pub(super) fn check_default(&mut self, old: Schema, new: Schema, path: &str) {
        if old.node() != new.node() && refuses_own_default(new) && !refuses_own_default(old) {
            let text = "has a default that does not fit its own schema";
            let change = FieldChange::new(Rule::DefaultChanged, path, text);
            self.found.add(Impact::Refuses, change);
        }
    }
}
