//! Decides whether one stored value can meet some constraints and break some others.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::budget::Budget;
use super::constraint::{Choices, Constraint, Type};
use super::shape::{Shape, UNDECLARED};
use super::{numbers, search, strings};
use crate::text::yaml::Node;

/// What is assumed of one value.
#[derive(Clone)]
pub struct Facts<'a> {
    pub shape: Shape<'a>,
    pub met: Vec<Constraint<'a>>,
    pub broken: Vec<Constraint<'a>>,
}

impl<'a> Facts<'a> {
    pub fn about(shape: Shape<'a>) -> Facts<'a> {
        Facts {
            shape,
            met: Vec::new(),
            broken: Vec::new(),
        }
    }

    pub fn add(&mut self, constraint: Constraint<'a>, is_met: bool) {
        if is_met {
            self.met.push(constraint);
        } else {
            self.broken.push(constraint);
        }
    }

    pub fn len(&self) -> usize {
        self.met.len() + self.broken.len()
    }

    /// Each constraint, and whether the value meets it.
    pub fn iter(&self) -> impl Iterator<Item = (&Constraint<'a>, bool)> {
        let met = self.met.iter().map(|it| (it, true));
        met.chain(self.broken.iter().map(|it| (it, false)))
    }

    /// Returns false only if no value agrees with all the facts.
    pub fn are_possible(&self, budget: &mut Budget) -> bool {
        if let Some(choices) = self.choices() {
            let is_affordable = budget.spend(choices.len());
            return !is_affordable || choices.values().any(|value| self.agree_with(value));
        }
        let mut types = Type::ALL.iter();
        types.any(|it| self.allow_type(*it) && self.allow_some(*it, budget))
    }

    pub fn agree_with(&self, value: &Node) -> bool {
        let mut facts = self.iter();
        facts.all(|(constraint, is_met)| constraint.verdict_on(value) != Some(!is_met))
    }

    fn choices(&self) -> Option<&Choices<'a>> {
        self.met.iter().find_map(|constraint| match constraint {
            Constraint::Enum(choices) => Some(&**choices),
            _ => None,
        })
    }

    fn allow_type(&self, of_value: Type) -> bool {
        let mut facts = self.iter();
        facts.all(|(constraint, is_met)| constraint.verdict_on_type(of_value) != Some(!is_met))
    }

    fn allow_some(&self, of_value: Type, budget: &mut Budget) -> bool {
        match of_value {
            Type::Null => self.agree_with(&Node::default()),
            Type::Boolean => self.agree_with(&true.into()) || self.agree_with(&false.into()),
            Type::Integer => numbers::allow_an_integer(self, budget),
            Type::Float => numbers::allow_a_float(self),
            Type::String => strings::allow_a_string(self, budget),
            Type::List => self.allow_a_list(budget),
            Type::Object => self.allow_an_object(),
        }
    }

    /// The sizes that a string, a list or an object may have.
    pub fn sizes(&self, of_value: Type) -> RangeInclusive<i64> {
        let mut least = 0;
        let mut most = i64::MAX;
        for fact in self.iter() {
            match fact {
                (&Constraint::MinSize(of, size), true) if of == of_value => least = least.max(size),
                (&Constraint::MaxSize(of, size), true) if of == of_value => most = most.min(size),
                (&Constraint::MinSize(_, size), false) => most = most.min(size.saturating_sub(1)),
                (&Constraint::MaxSize(_, size), false) => least = least.max(size.saturating_add(1)),
                _ => {}
            }
        }
        least..=most
    }

    fn allow_a_list(&self, budget: &mut Budget) -> bool {
        let sizes = self.sizes(Type::List);
        let is_on_items = |it: &Constraint| matches!(it, Constraint::Items(_));
        let needs_items = *sizes.start() > 0 || self.broken.iter().any(is_on_items);
        if sizes.is_empty() || !needs_items {
            return !sizes.is_empty();
        }
        *sizes.end() > 0 && search::can_have_items(self, budget)
    }

    fn allow_an_object(&self) -> bool {
        let shape = self.shape;
        let mut present = required_by(&self.met);
        let absent = required_by(&self.broken);
        let is_present = |name: &&str| present.contains(name) || shape.always_has(name);
        if absent.iter().any(is_present) || present.iter().any(|it| shape.field(it).is_none()) {
            return false;
        }

        let sizes = self.sizes(Type::Object);
        if sizes == (0..=i64::MAX) {
            return true;
        }
        let mut possible: HashSet<_> = shape.field_names().collect();
        possible.retain(|name| !absent.contains(name));
        present.extend(possible.iter().filter(|name| shape.always_has(name)));
        present.extend(shape.schema.required().strs());
        // The undeclared field in question may be one of those that are already counted.
        let is_undeclared = |name: &&str| *name != UNDECLARED && !possible.contains(name);
        if present.iter().any(is_undeclared) {
            present.remove(UNDECLARED);
        }

        let is_open = shape.field(UNDECLARED).is_some();
        let has_enough_fields = is_open || possible.len() as i64 >= *sizes.start();
        !sizes.is_empty() && has_enough_fields && present.len() as i64 <= *sizes.end()
    }
}

fn required_by<'a>(constraints: &[Constraint<'a>]) -> HashSet<&'a str> {
    let name_in = |constraint: &_| match *constraint {
        Constraint::Required(name) => Some(name),
        _ => None,
    };
    constraints.iter().filter_map(name_in).collect()
}
