//! Names the rule for a change to one keyword of a CRD schema, and puts the change into words.
//! It sees only that keyword. Whether a stored value is affected is for `schema` to say.

use std::collections::HashSet;

use super::Rule;
use super::normalize::normalize;
use crate::finding::list;
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::Node;

/// The schema keywords that contain nested schemas.
const NESTING: [&str; 3] = ["properties", "items", "additionalProperties"];

pub enum Effect {
    Nothing,
    Loosens,
    /// These properties are newly required.
    Requires(Vec<String>),
    /// A change to report under this rule. The string is printed after the field's path.
    Change(Rule, String),
}

/// Returns a schema's keywords without its nested schemas, such as `properties` and `items`.
pub fn own_keywords(schema: Schema) -> Node {
    let is_own = |(key, value): &(&str, &Node)| !(NESTING.contains(key) && value.is_map());
    schema.node().entries().filter(is_own).collect()
}

pub fn judge(key: &str, old: &Node, new: &Node) -> Effect {
    match key {
        "title" | "example" | "externalDocs" => Effect::Nothing,
        // The caller has already reported any change of type.
        "type" | "x-kubernetes-int-or-string" => Effect::Nothing,
        "required" => judge_required(old, new),
        "enum" => judge_enum(old, new),
        // A minimum length or count of 0 rejects nothing.
        "minLength" | "minItems" | "minProperties" if new.int() == Some(0) => Effect::Loosens,
        "minimum" | "minLength" | "minItems" | "minProperties" => {
            judge_bound(key, old, new, Bound::Lower)
        }
        "maximum" | "maxLength" | "maxItems" | "maxProperties" => {
            judge_bound(key, old, new, Bound::Upper)
        }
        "exclusiveMinimum" | "exclusiveMaximum" if new.is_true() => {
            Effect::Change(Rule::BoundTightened, format!("has `{key}`"))
        }
        "pattern" if !new.is_empty() => {
            let text = format!("must match a new pattern, `{}`", new.str());
            Effect::Change(Rule::PatternTightened, text)
        }
        "nullable" if old.is_true() => {
            Effect::Change(Rule::FieldRetyped, "can no longer be null".to_owned())
        }
        "exclusiveMinimum" | "exclusiveMaximum" | "pattern" | "nullable" => Effect::Loosens,
        "x-kubernetes-preserve-unknown-fields" | "additionalProperties" if old.is_true() => {
            let text = "no longer keeps unknown fields".to_owned();
            Effect::Change(Rule::FieldRemoved, text)
        }
        "default" => {
            let before = describe_default(old);
            let after = describe_default(new);
            let text = format!("defaults to {after} in place of {before}");
            Effect::Change(Rule::DefaultChanged, text)
        }
        _ => Effect::Change(Rule::SchemaChanged, format!("changes `{key}`")),
    }
}

fn judge_required(old: &Node, new: &Node) -> Effect {
    let added = items_not_in(new, old);
    if added.is_empty() {
        Effect::Loosens
    } else {
        Effect::Requires(added)
    }
}

fn judge_enum(old: &Node, new: &Node) -> Effect {
    if old.is_empty() {
        let text = format!("is now limited to {}", list(items_not_in(new, old)));
        return Effect::Change(Rule::EnumTightened, text);
    }

    let removed = items_not_in(old, new);
    if new.is_empty() || removed.is_empty() {
        return Effect::Loosens;
    }
    let text = format!("no longer allows {}", list(removed));
    Effect::Change(Rule::EnumTightened, text)
}

/// Returns, as strings, the items of the list `these` that are not in the list `others`.
pub fn items_not_in(these: &Node, others: &Node) -> Vec<String> {
    let known: HashSet<_> = others.items().iter().map(Node::to_json).collect();
    let mut beyond = Vec::new();
    for item in these.items() {
        if !known.contains(&item.to_json()) {
            beyond.push(item.to_text());
        }
    }
    beyond
}

#[derive(Clone, Copy)]
enum Bound {
    Lower,
    Upper,
}

fn judge_bound(key: &str, old: &Node, new: &Node, bound: Bound) -> Effect {
    let Some(after) = new.number() else {
        return Effect::Loosens;
    };
    let is_tighter = old.number().is_none_or(|before| match bound {
        Bound::Lower => after > before,
        Bound::Upper => after < before,
    });
    if !is_tighter {
        return Effect::Loosens;
    }

    let had = if old.is_null() {
        "none".to_owned()
    } else {
        old.to_json()
    };
    let text = format!("has `{key}: {}`, and had {had}", new.to_json());
    Effect::Change(Rule::BoundTightened, text)
}

fn describe_default(value: &Node) -> String {
    if value.is_null() {
        "nothing".to_owned()
    } else {
        format!("`{}`", normalize(value).to_json())
    }
}
