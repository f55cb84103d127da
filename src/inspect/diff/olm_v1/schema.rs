//! Finds the CRD schema changes that OLM v1 rejects, which is every change not known to be safe.

use crate::inspect::diff::Rule;
use crate::inspect::diff::field_change::{FieldChange, retyping};
use crate::inspect::diff::keywords::{self, Effect, items_not_in};
use crate::inspect::diff::normalize::unequal_keys;
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::Node;

pub struct Refusal {
    pub difference: Difference,
    /// The change to report to the user. Several differences can share one reported change.
    pub change: FieldChange,
}

/// Identifies one schema difference, so that we can tell if the installed CRD already had it.
#[derive(PartialEq, Eq, Hash)]
pub struct Difference {
    path: String,
    keyword: String,
    values: Vec<String>,
}

pub fn refusals(old: Schema, new: Schema) -> Vec<Refusal> {
    let mut found = Vec::new();
    compare_field(old, new, Place::default(), &mut found);
    found
}

#[derive(Clone, Default)]
struct Place {
    path: String,
    /// Whether this is under `additionalProperties`, where OLM v1 rejects any change at all.
    is_in_map: bool,
    /// A removal or type change of this field or a parent, reported instead of its side effects.
    cause: Option<FieldChange>,
}

impl Place {
    fn child(&self, step: &str) -> Place {
        let mut child = self.clone();
        child.path += step;
        child
    }

    fn refusal(&self, keyword: &str, values: Vec<String>, change: FieldChange) -> Refusal {
        Refusal {
            difference: Difference {
                path: self.path.clone(),
                keyword: keyword.to_owned(),
                values,
            },
            change: self.cause.clone().unwrap_or(change),
        }
    }

    fn change_in_map(&self, what: &str) -> FieldChange {
        let text = format!("{what}, within the values of a map");
        FieldChange::new(Rule::SchemaChanged, &self.path, text)
    }
}

fn compare_field(old: Schema, new: Schema, mut place: Place, found: &mut Vec<Refusal>) {
    if old.node() == new.node() {
        return;
    }
    if !old.is_schema() {
        if place.is_in_map && new.is_schema() {
            found.push(place.refusal("", Vec::new(), place.change_in_map("is new")));
        }
        return;
    }

    if !new.is_schema() {
        let removal = FieldChange::removal(&place.path);
        found.push(place.refusal("", Vec::new(), removal.clone()));
        place.cause = place.cause.or(Some(removal));
    } else if place.cause.is_none() {
        place.cause = retyping(old, new, &place.path);
    }

    for key in unequal_keys(old.node(), new.node()) {
        match key {
            "properties" => compare_properties(old, new, &place, found),
            "items" => compare_field(old.items(), new.items(), place.child("[]"), found),
            "additionalProperties" if has_map_values(old, new) => {
                let mut values = place.child(".*");
                values.is_in_map = true;
                let before = old.additional_properties();
                compare_field(before, new.additional_properties(), values, found);
            }
            _ => compare_keyword(key, &old.node()[key], &new.node()[key], &place, found),
        }
    }
}

/// Whether `additionalProperties` should be compared as a nested schema, and not as a boolean.
fn has_map_values(old: Schema, new: Schema) -> bool {
    old.additional_properties().is_schema() && !new.allows_any_property()
}

fn compare_properties(old: Schema, new: Schema, place: &Place, found: &mut Vec<Refusal>) {
    let before = old.properties();
    let after = new.properties();
    for name in unequal_keys(before.node(), after.node()) {
        let place = place.child(&format!(".{name}"));
        compare_field(before.at(name), after.at(name), place, found);
    }
}

fn compare_keyword(key: &str, old: &Node, new: &Node, place: &Place, found: &mut Vec<Refusal>) {
    if is_safe(key, old, new) {
        if place.is_in_map {
            let change = place.change_in_map(&format!("changes `{key}`"));
            found.push(place.refusal(key, vec![old.to_json(), new.to_json()], change));
        }
        return;
    }

    let mut values = match key {
        "enum" if !old.is_empty() => items_not_in(old, new),
        "enum" => items_not_in(new, old),
        _ => vec![format!("{} to {}", old.to_json(), new.to_json())],
    };
    values.sort();

    let path = &place.path;
    let unexplained = |rule| FieldChange::new(rule, path, format!("changes `{key}`"));
    let change = match keywords::judge(key, old, new) {
        Effect::Requires(names) => {
            for name in names {
                let change = FieldChange::requirement(path, &name);
                found.push(place.refusal(key, vec![name], change));
            }
            return;
        }
        Effect::Change(rule, text) => FieldChange::new(rule, path, text),
        Effect::Loosens => unexplained(Rule::SchemaWidened),
        Effect::Nothing => unexplained(Rule::SchemaChanged),
    };
    found.push(place.refusal(key, values, change));
}

fn is_safe(key: &str, old: &Node, new: &Node) -> bool {
    let is_wider = |is_within: fn(&f64, &f64) -> bool| match (old.number(), new.number()) {
        (Some(before), Some(after)) => is_within(&before, &after),
        (_, after) => after.is_none(),
    };
    match key {
        "description" => true,
        "required" => items_not_in(new, old).is_empty(),
        "enum" => !old.is_empty() && items_not_in(old, new).is_empty(),
        "minimum" | "minLength" | "minItems" | "minProperties" => is_wider(f64::ge),
        "maximum" | "maxLength" | "maxItems" | "maxProperties" => is_wider(f64::le),
        _ => false,
    }
}
