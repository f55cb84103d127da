//! One version's schema: whatever was valid must stay valid, and be kept.

use std::collections::HashSet;

use super::essence::{differing, essence};
use super::{Changes, Level, Rule};
use crate::finding::{count, list};
use crate::text::yaml::Node;

const LOWER_BOUNDS: [&str; 4] = ["minimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS: [&str; 4] = ["maximum", "maxLength", "maxItems", "maxProperties"];

struct Walk<'a> {
    subject: &'a str,
    out: &'a mut Changes,
    added: usize,
    loosened: usize,
}

pub fn compare(old: &Node, new: &Node, subject: &str, out: &mut Changes) {
    let mut walk = Walk {
        subject,
        out,
        added: 0,
        loosened: 0,
    };
    walk.field(old, new, "");
    let totals = [(walk.added, "new field"), (walk.loosened, "looser rule")]
        .into_iter()
        .filter(|(total, _)| *total > 0);
    let totals: Vec<_> = totals.map(|(total, what)| count(total, what)).collect();
    if !totals.is_empty() {
        out.add(Level::Info, Rule::SchemaWidened, subject, totals.join(", "));
    }
}

impl Walk<'_> {
    fn say(&mut self, level: Level, rule: Rule, path: &str, text: &str) {
        let name = if path.is_empty() {
            "the resource".to_owned()
        } else {
            format!("`{}`", path.trim_start_matches('.'))
        };
        self.out
            .add(level, rule, self.subject, format!("{name} {text}"));
    }

    fn field(&mut self, old: &Node, new: &Node, path: &str) {
        if old == new {
            return;
        }
        if type_of(old) != type_of(new) {
            return self.say(
                Level::Breaking,
                Rule::FieldRetyped,
                path,
                &format!("changes from {} to {}", type_of(old), type_of(new)),
            );
        }
        let keywords = |schema: &Node| -> Node {
            schema
                .entries()
                .filter(|(key, _)| !is_child(key, schema))
                .collect()
        };
        let (before, after) = (keywords(old), keywords(new));
        differing(&before, &after)
            .into_iter()
            .for_each(|key| self.keyword(key, &old[key], &new[key], path));
        for (name, child) in old["properties"].entries() {
            match &new["properties"][name] {
                gone if gone.is_null() => self.say(
                    Level::Breaking,
                    Rule::FieldRemoved,
                    &format!("{path}.{name}"),
                    "is removed",
                ),
                kept => self.field(child, kept, &format!("{path}.{name}")),
            }
        }
        self.added += new["properties"]
            .entries()
            .filter(|(name, _)| old["properties"][name].is_null())
            .count();
        for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
            match (old[key].is_map(), new[key].is_map()) {
                (true, true) => self.field(&old[key], &new[key], &format!("{path}{step}")),
                (true, false) if !new[key].is_true() => self.say(
                    Level::Breaking,
                    Rule::FieldRemoved,
                    &format!("{path}{step}"),
                    "is removed",
                ),
                (false, true) => self.added += 1,
                _ => {}
            }
        }
    }

    fn keyword(&mut self, key: &str, old: &Node, new: &Node, path: &str) {
        let missing = |from: &Node, among: &Node| -> Vec<String> {
            let among: HashSet<_> = among.items().iter().map(Node::to_json).collect();
            let absent = from
                .items()
                .iter()
                .filter(|item| !among.contains(&item.to_json()));
            absent.map(Node::to_text).collect()
        };
        let is_past = |is_tighter: fn(&f64, &f64) -> bool| {
            new.number()
                .is_some_and(|new| old.number().is_none_or(|old| is_tighter(&new, &old)))
        };
        let (rule, text) = match key {
            "title" | "example" | "externalDocs" | "type" | "x-kubernetes-int-or-string" => return,
            "required" if !missing(new, old).is_empty() => {
                return missing(new, old).iter().for_each(|name| {
                    self.say(
                        Level::Breaking,
                        Rule::FieldRequired,
                        &format!("{path}.{name}"),
                        "is now required",
                    )
                });
            }
            "enum" if old.is_empty() => (
                Rule::EnumTightened,
                format!("is now limited to {}", list(missing(new, old))),
            ),
            "enum" if !new.is_empty() && !missing(old, new).is_empty() => (
                Rule::EnumTightened,
                format!("no longer allows {}", list(missing(old, new))),
            ),
            // Nothing is shorter than nothing.
            _ if LOWER_BOUNDS[1..].contains(&key) && new.int() == Some(0) => {
                return self.loosened += 1;
            }
            _ if (LOWER_BOUNDS.contains(&key) && is_past(f64::gt))
                || (UPPER_BOUNDS.contains(&key) && is_past(f64::lt)) =>
            {
                let was = if old.is_null() {
                    "none".to_owned()
                } else {
                    old.to_json()
                };
                (
                    Rule::BoundTightened,
                    format!("has `{key}: {}`, and had {was}", new.to_json()),
                )
            }
            "exclusiveMinimum" | "exclusiveMaximum" if new.is_true() => {
                (Rule::BoundTightened, format!("has `{key}`"))
            }
            "pattern" if !new.is_empty() => (
                Rule::PatternTightened,
                format!("must match a new pattern, `{}`", new.str()),
            ),
            "nullable" if old.is_true() => (Rule::FieldRetyped, "can no longer be null".to_owned()),
            "x-kubernetes-preserve-unknown-fields" | "additionalProperties" if old.is_true() => (
                Rule::FieldRemoved,
                "no longer keeps unknown fields".to_owned(),
            ),
            "required" | "enum" | "pattern" | "nullable" | "exclusiveMinimum"
            | "exclusiveMaximum" => {
                return self.loosened += 1;
            }
            _ if LOWER_BOUNDS.contains(&key) || UPPER_BOUNDS.contains(&key) => {
                return self.loosened += 1;
            }
            "default" => {
                let [before, after] = [old, new].map(|it| {
                    if it.is_null() {
                        "nothing".to_owned()
                    } else {
                        format!("`{}`", essence(it).to_json())
                    }
                });
                return self.say(
                    Level::Review,
                    Rule::DefaultChanged,
                    path,
                    &format!("defaults to {after} in place of {before}"),
                );
            }
            _ => {
                return self.say(
                    Level::Review,
                    Rule::SchemaChanged,
                    path,
                    &format!("changes `{key}`"),
                );
            }
        };
        self.say(Level::Breaking, rule, path, &text);
    }
}

fn is_child(key: &str, schema: &Node) -> bool {
    matches!(key, "properties" | "items" | "additionalProperties") && schema[key].is_map()
}

fn type_of(schema: &Node) -> &str {
    if schema["x-kubernetes-int-or-string"].is_true() {
        "integer-or-string"
    } else {
        schema["type"].as_str().unwrap_or("any type")
    }
}
