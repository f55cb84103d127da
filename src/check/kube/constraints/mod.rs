//! Validates a YAML tree against the tables of field constraints in `model/kube/constraints/`.

mod values;

use std::collections::HashSet;

use super::refusals::Refusals;
use crate::check::repeats;
use crate::finding::{choices, list};
use crate::model::kube::constraints::{self, Constraint, Path};
use crate::model::kube::fields::slot::Slot;
use crate::text::source::Placed;
use crate::text::yaml::Node;

/// Checks `tree`, whose type in `fields.txt` is `type_name`, and every struct nested in it. It
/// skips `metadata`, which the API server validates less strictly in a template than in an object.
pub fn check(tree: &Node, near: impl Placed, type_name: &str, refusals: &mut Refusals) {
    let mut checker = ConstraintChecker {
        refusals,
        refused: HashSet::new(),
    };
    checker.check_struct(Slot::root(tree, near.pos(), type_name));
}

struct ConstraintChecker<'w, 'f> {
    refusals: &'w mut Refusals<'f>,
    /// The nodes that already have a finding, so that each is reported for only one constraint.
    refused: HashSet<*const Node>,
}

impl ConstraintChecker<'_, '_> {
    fn check_struct(&mut self, owner: Slot) {
        let Some(kind) = owner.kind().filter(|_| owner.node.is_map()) else {
            return;
        };
        self.apply_all(owner, constraints::of(kind), "");

        for (key, _) in owner.node.entries() {
            if let Some(child) = owner.child(key)
                && child.kind().is_some_and(|it| it.name != "meta.ObjectMeta")
            {
                for value in child.values() {
                    self.check_struct(value);
                }
            }
        }
    }

    /// Applies each constraint. `condition` is appended to messages, as in " when `type` is `X`".
    fn apply_all(&mut self, owner: Slot, constraints: &[Constraint], condition: &str) {
        for constraint in constraints {
            self.apply(owner, constraint, condition);
        }
    }

    fn apply(&mut self, owner: Slot, constraint: &Constraint, condition: &str) {
        match *constraint {
            Constraint::Required(path) => self.require(owner, path, condition),
            Constraint::Forbidden(path) => self.forbid(owner, path, condition),
            Constraint::NotEmpty(path) => self.require_items(owner, path),
            Constraint::Not(path, banned) => self.forbid_value(owner, path, banned, condition),
            Constraint::FileMode(path) => self.check_modes(owner, path),
            Constraint::OneOf(path, allowed) => {
                let is_allowed = |text: &str| allowed.contains(&text);
                self.check_texts(owner, path, is_allowed, || choices(allowed), condition);
            }
            Constraint::Named(path, form) => {
                let is_allowed = |text: &str| form.allows(text);
                self.check_texts(owner, path, is_allowed, || form.description(), condition);
            }
            Constraint::Matches(path, syntax) => {
                self.check_texts(owner, path, syntax.allows, || syntax.description, condition);
            }
            Constraint::MaxBytes(path, most) => {
                let wanted = || format!("at most {most} bytes");
                self.check_texts(owner, path, |text| text.len() <= most, wanted, condition);
            }
            Constraint::Within(path, ref range) => {
                self.check_numbers(owner, path, *range.start(), Some(*range.end()), condition);
            }
            Constraint::AtLeast(path, least) => {
                self.check_numbers(owner, path, least, None, condition);
            }
            Constraint::KeysNamed(path, form) => {
                for value in values_at(owner, path).filter(|it| !form.allows(it.key())) {
                    let fault = format!("`{path}` cannot have the key {}", quoted(value.key()));
                    self.refuse(value, fault, format!("use {}", form.description()));
                }
            }
            Constraint::MaxItems(path, most) => self.limit_items(owner, path, most),
            Constraint::Unique(path) => {
                for value in repeats(values_at(owner, path), |it| it.node.to_json()) {
                    let fault = format!("`{value}` repeats {}", quoted(&value.node.to_text()));
                    self.refuse(value, fault, "change or remove one of them");
                }
            }
            Constraint::ExactlyOne(keys) => {
                self.require_any(owner, keys, condition);
                self.forbid_several(owner, keys);
            }
            Constraint::AtMostOne(keys) => self.forbid_several(owner, keys),
            Constraint::AtLeastOne(keys) => self.require_any(owner, keys, condition),
            Constraint::When(path, values, inner) | Constraint::Unless(path, values, inner) => {
                let value = text_at(owner, path);
                let is_listed = values.contains(&value.as_str());
                if is_listed == matches!(constraint, Constraint::When(..)) {
                    let condition = match value.as_str() {
                        "" => format!(" without `{path}`"),
                        _ => format!(" when `{path}` is {}", quoted(&value)),
                    };
                    self.apply_all(owner, inner, &condition);
                }
            }
            Constraint::With(path, inner) => {
                if owner.follow(path).into_iter().any(Slot::is_set) {
                    self.apply_all(owner, inner, &format!(" beside `{path}`"));
                }
            }
            Constraint::Without(path, inner) => {
                if !owner.follow(path).into_iter().any(Slot::is_set) {
                    self.apply_all(owner, inner, &format!(" without `{path}`"));
                }
            }
            Constraint::OrEmpty(path, inner) => {
                if !text_at(owner, path).is_empty() {
                    self.apply_all(owner, inner, condition);
                }
            }
            Constraint::Each(path, inner) => {
                for value in values_at(owner, path) {
                    self.apply_all(value, inner, condition);
                }
            }
        }
    }

    fn require(&mut self, owner: Slot, path: Path, condition: &str) {
        for field in owner.follow(path) {
            if !field.is_set() || field.node.as_str() == Some("") {
                let fault = format!("`{field}` is required{condition}");
                let fix = match field.is_flag() {
                    true => format!("set `{}: true`", field.key()),
                    false => format!("give `{}` a value", field.key()),
                };
                self.refuse(field, fault, fix);
            }
        }
    }

    fn forbid(&mut self, owner: Slot, path: Path, condition: &str) {
        for field in owner.follow(path).into_iter().filter(|it| it.is_set()) {
            let fault = format!("`{field}` is not allowed{condition}");
            self.refuse(field, fault, format!("remove `{}`", field.key()));
        }
    }

    fn require_any(&mut self, owner: Slot, keys: &[&str], condition: &str) {
        if given(owner, keys).is_empty() {
            let fault = format!("{} needs {}{condition}", subject(owner), choices(keys));
            self.refuse(owner, fault, "add one of them");
        }
    }

    fn forbid_several(&mut self, owner: Slot, keys: &[&str]) {
        let fields = given(owner, keys);
        if let [_, .., last] = fields[..] {
            let names = list(fields.iter().map(|field| field.key()));
            let fault = format!("{} has {names} together", subject(owner));
            self.refuse(last, fault, "keep one of them");
        }
    }

    fn refuse(&mut self, slot: Slot, fault: String, fix: impl Into<String>) {
        // Always report a missing field: they all share one null node, which `refused` would merge.
        if slot.node.is_null() || self.refused.insert(slot.node) {
            self.refusals.add(slot, fault, fix);
        }
    }
}

fn values_at(owner: Slot<'_>, path: Path) -> impl Iterator<Item = Slot<'_>> {
    owner.follow(path).into_iter().flat_map(Slot::values)
}

/// Returns the first value at `path` as text, or an empty string if the field is absent.
fn text_at(owner: Slot, path: Path) -> String {
    let first = values_at(owner, path).next();
    first.map(|it| it.node.to_text()).unwrap_or_default()
}

fn given<'a>(owner: Slot<'a>, keys: &[&str]) -> Vec<Slot<'a>> {
    let fields = keys.iter().filter_map(|key| owner.child(key));
    fields.filter(|field| field.is_set()).collect()
}

fn subject(owner: Slot) -> String {
    match owner.key() {
        "" => "it".to_owned(),
        _ => format!("`{owner}`"),
    }
}

fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.len() {
        0 => "empty".to_owned(),
        1..=LONGEST => format!("`{text}`"),
        _ => format!("`{}...`", &text[..text.floor_char_boundary(LONGEST)]),
    }
}
