//! Checks the constraints on a single field's value, such as its range, syntax or number of items.

use std::fmt::Display;

use super::{ConstraintChecker, quoted, values_at};
use crate::model::kube::constraints::Path;
use crate::model::kube::fields::slot::Slot;

impl ConstraintChecker<'_, '_> {
    pub(super) fn require_items(&mut self, owner: Slot, path: Path) {
        for field in owner.follow(path) {
            if field.node.is_seq() && field.node.is_empty() {
                self.refuse(
                    field,
                    format!("`{field}` is empty"),
                    "add at least one item",
                );
            }
        }
    }

    pub(super) fn forbid_value(&mut self, owner: Slot, path: Path, banned: &str, condition: &str) {
        for value in values_at(owner, path).filter(|it| it.node.to_text() == banned) {
            let fault = format!("`{value}` cannot be {}{condition}", quoted(banned));
            self.refuse(value, fault, "change or remove it");
        }
    }

    pub(super) fn check_modes(&mut self, owner: Slot, path: Path) {
        for value in values_at(owner, path) {
            if let Some(mode) = value.node.int().filter(|it| !(0..=0o777).contains(it)) {
                let fix = "use at most `0777`: a mode is octal only with the zero in front";
                self.refuse(value, format!("`{value}` cannot be {mode}"), fix);
            }
        }
    }

    pub(super) fn check_texts<D: Display>(
        &mut self,
        owner: Slot,
        path: Path,
        is_allowed: impl Fn(&str) -> bool,
        wanted: impl Fn() -> D,
        condition: &str,
    ) {
        for value in values_at(owner, path) {
            if let Some(text) = value.node.as_str()
                && !is_allowed(text)
            {
                let fault = format!("`{value}` cannot be {}{condition}", quoted(text));
                self.refuse(value, fault, format!("use {}", wanted()));
            }
        }
    }

    pub(super) fn check_numbers(
        &mut self,
        owner: Slot,
        path: Path,
        least: i64,
        most: Option<i64>,
        condition: &str,
    ) {
        for value in values_at(owner, path) {
            let Some(number) = value.node.int().or(value.node.is_null().then_some(0)) else {
                continue;
            };
            if number >= least && most.is_none_or(|most| number <= most) {
                continue;
            }
            let fault = match number {
                0 if !value.is_set() => format!("`{value}` cannot be 0 or absent{condition}"),
                _ => format!("`{value}` cannot be {number}{condition}"),
            };
            let fix = match most {
                Some(most) if most == least => format!("use {least}"),
                Some(most) => format!("use a number from {least} to {most}"),
                None => format!("use {least} or more"),
            };
            self.refuse(value, fault, fix);
        }
    }

    pub(super) fn limit_items(&mut self, owner: Slot, path: Path, most: usize) {
        for field in owner.follow(path) {
            let count = field.node.items().len();
            if count > most {
                let fault = format!("`{field}` has {count} items");
                self.refuse(field, fault, format!("keep at most {most}"));
            }
        }
    }
}
