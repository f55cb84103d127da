//! Decides whether a number can agree with some facts. Integers and floats are asked about
//! separately, because the API server truncates a bound or a factor to compare an integer with it.

use super::budget::Budget;
use super::constraint::{Constraint, Type};
use super::facts::Facts;
use crate::model::kube::crd::schema::Schema;
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value};

/// How many integers are tried before one is assumed to exist.
const MAX_TRIED: usize = 1000;

/// 2^63, the first number that is too large for a 64-bit integer.
const BEYOND_INT64: f64 = i64::MAX as f64;

/// A `minimum` or a `maximum`.
#[derive(Clone, Copy)]
pub struct Limit {
    bound: f64,
    is_exclusive: bool,
}

impl Limit {
    pub fn minimum(schema: Schema) -> Option<Limit> {
        Some(Limit {
            bound: schema.minimum().get()?,
            is_exclusive: schema.exclusive_minimum().is_true(),
        })
    }

    pub fn maximum(schema: Schema) -> Option<Limit> {
        Some(Limit {
            bound: schema.maximum().get()?,
            is_exclusive: schema.exclusive_maximum().is_true(),
        })
    }

    fn inclusive(bound: f64) -> Limit {
        Limit {
            bound,
            is_exclusive: false,
        }
    }

    fn least_integer(self) -> i128 {
        i128::from(self.bound as i64) + i128::from(self.is_exclusive)
    }

    fn greatest_integer(self) -> i128 {
        i128::from(self.bound as i64) - i128::from(self.is_exclusive)
    }

    pub fn allows_as_minimum(self, value: &Node) -> Option<bool> {
        match integer_in(value) {
            Some(integer) => Some(integer >= self.least_integer()),
            None => Some(value.number()? > self.bound || self.is_reached_by(value)),
        }
    }

    pub fn allows_as_maximum(self, value: &Node) -> Option<bool> {
        match integer_in(value) {
            Some(integer) => Some(integer <= self.greatest_integer()),
            None => Some(value.number()? < self.bound || self.is_reached_by(value)),
        }
    }

    fn is_reached_by(self, value: &Node) -> bool {
        !self.is_exclusive && value.number() == Some(self.bound)
    }
}

fn integer_in(value: &Node) -> Option<i128> {
    match value.value {
        Value::Int(integer) => Some(integer.into()),
        Value::Float(number) if Type::of(value) == Type::Integer => Some(number as i128),
        _ => None,
    }
}

pub fn is_multiple(value: &Node, factor: f64) -> Option<bool> {
    match integer_in(value) {
        Some(integer) => Some(factor >= 1.0 && integer % (factor as i128) == 0),
        None => Some(divides(factor, value.number()?)),
    }
}

/// Allows a small rounding error, because decimal fractions are not exact in binary.
fn divides(factor: f64, number: f64) -> bool {
    let times = number / factor;
    factor > 0.0 && (times - times.round()).abs() <= times.abs() * 1e-9
}

/// The range of a format that is narrower than its type. OLM v0 enforces it, and no other.
fn range_of_format(schema: Schema) -> Option<(f64, f64)> {
    match (schema.type_name().or_empty(), schema.format().or_empty()) {
        ("integer", "int32") => Some((i32::MIN.into(), i32::MAX.into())),
        ("number", "float") => Some((f32::MIN.into(), f32::MAX.into())),
        _ => None,
    }
}

pub fn limits_of_format<'a>(schema: Schema) -> Vec<Constraint<'a>> {
    let Some((least, most)) = range_of_format(schema) else {
        return Vec::new();
    };
    vec![
        Constraint::Minimum(Limit::inclusive(least)),
        Constraint::Maximum(Limit::inclusive(most)),
    ]
}

/// Whether a bound or factor is not itself of the schema's type and format, like `maximum: 0.5` on
/// an integer. OLM v0 and newer API servers then refuse every number, though 1.34 stores them.
pub fn refuses_all_numbers(schema: Schema) -> bool {
    let is_integer = schema.type_name() == "integer" && !schema.int_or_string().is_true();
    let range = range_of_format(schema);
    let is_unusable = |number: f64| {
        let is_int64 = number.fract() == 0.0 && number.abs() < BEYOND_INT64;
        let is_in_range = range.is_none_or(|(least, most)| (least..=most).contains(&number));
        !is_in_range || (is_integer && !is_int64)
    };
    let numbers = [schema.minimum(), schema.maximum(), schema.multiple_of()];
    numbers.iter().filter_map(|it| it.get()).any(is_unusable)
}

pub fn allow_an_integer(facts: &Facts, budget: &mut Budget) -> bool {
    let mut least = i128::from(i64::MIN);
    let mut most = i128::from(i64::MAX);
    let mut step = 1;
    for fact in facts.iter() {
        match fact {
            (Constraint::Minimum(limit), true) => least = least.max(limit.least_integer()),
            (Constraint::Minimum(limit), false) => most = most.min(limit.least_integer() - 1),
            (Constraint::Maximum(limit), true) => most = most.min(limit.greatest_integer()),
            (Constraint::Maximum(limit), false) => least = least.max(limit.greatest_integer() + 1),
            (Constraint::MultipleOf(factor), true) if *factor < 1.0 => return false,
            (Constraint::MultipleOf(factor), true) => step = step.max((*factor as i64).into()),
            _ => {}
        }
    }
    let is_implied = |factor: f64| factor >= 1.0 && step % (factor as i128) == 0;
    if factors_in(&facts.broken).any(is_implied) {
        return false;
    }

    let mut candidate = least + (-least).rem_euclid(step);
    for _ in 0..MAX_TRIED {
        if candidate > most {
            return false;
        }
        if !budget.spend(1) || facts.agree_with(&Node::from(candidate as i64)) {
            return true;
        }
        candidate += step;
    }
    true
}

pub fn allow_a_float(facts: &Facts) -> bool {
    let mut least = f64::MIN;
    let mut most = f64::MAX;
    for fact in facts.iter() {
        match fact {
            (Constraint::Minimum(limit), true) | (Constraint::Maximum(limit), false) => {
                least = least.max(limit.bound);
            }
            (Constraint::Maximum(limit), true) | (Constraint::Minimum(limit), false) => {
                most = most.min(limit.bound);
            }
            (Constraint::MultipleOf(factor), true) if factor.fract() == 0.0 => return false,
            _ => {}
        }
    }
    let is_implied = |factor| factors_in(&facts.met).any(|met| divides(factor, met));
    if least > most || factors_in(&facts.broken).any(is_implied) {
        return false;
    }

    let Some(candidates) = few_floats(facts, least, most) else {
        return true;
    };
    let as_node = |number| Node::new(Value::Float(number), Pos::NONE);
    let mut candidates = candidates.into_iter().map(as_node);
    candidates.any(|it| Type::of(&it) == Type::Float && facts.agree_with(&it))
}

/// Lists the numbers in a range that a `multipleOf` allows, unless there are too many.
fn few_floats(facts: &Facts, least: f64, most: f64) -> Option<Vec<f64>> {
    if least == most {
        return Some(vec![least]);
    }
    let factor = factors_in(&facts.met).find(|factor| *factor > 0.0)?;
    let first = (least / factor).floor();
    let count = (most / factor).ceil() - first;
    let is_few = count < MAX_TRIED as f64;
    let multiple = |index| (first + index as f64) * factor;
    is_few.then(|| (0..=count as usize).map(multiple).collect())
}

fn factors_in(constraints: &[Constraint]) -> impl Iterator<Item = f64> {
    constraints.iter().filter_map(|it| match it {
        Constraint::MultipleOf(factor) => Some(*factor),
        _ => None,
    })
}
