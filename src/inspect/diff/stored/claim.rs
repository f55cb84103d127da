//! Logical statements about a value, built from constraints. Cloning one shares its parts.

use std::ops::Not;
use std::rc::Rc;

use super::constraint::{Constraint, Type};

#[derive(Clone)]
pub enum Claim<'a> {
    /// A statement that we cannot express, and which may therefore be true or false.
    Unknown,
    Meets(Constraint<'a>),
    /// The value is an object that has this field, and the claim holds for the field's value.
    Field(&'a str, Rc<Claim<'a>>),
    Not(Rc<Claim<'a>>),
    All(Rc<[Claim<'a>]>),
    Any(Rc<[Claim<'a>]>),
    /// A claim and its opposite, for when negating either would leave far more cases to try.
    WithOpposite(Rc<Claim<'a>>, Rc<Claim<'a>>),
}

impl<'a> Claim<'a> {
    pub fn always() -> Claim<'a> {
        Claim::all([])
    }

    pub fn never() -> Claim<'a> {
        Claim::any([])
    }

    pub fn all(parts: impl IntoIterator<Item = Claim<'a>>) -> Claim<'a> {
        Claim::All(parts.into_iter().collect())
    }

    pub fn any(parts: impl IntoIterator<Item = Claim<'a>>) -> Claim<'a> {
        Claim::Any(parts.into_iter().collect())
    }

    pub fn is(types: &'static [Type]) -> Claim<'a> {
        Claim::Meets(Constraint::Types(types))
    }

    /// The value is an object that has this field.
    pub fn has(name: &'a str) -> Claim<'a> {
        let required = Claim::Meets(Constraint::Required(name));
        Claim::all([Claim::is(&[Type::Object]), required])
    }

    /// The value is an object that does not have this field.
    pub fn lacks(name: &'a str) -> Claim<'a> {
        !Claim::Meets(Constraint::Required(name))
    }

    pub fn field(name: &'a str, claim: Claim<'a>) -> Claim<'a> {
        Claim::Field(name, Rc::new(claim))
    }

    pub fn exactly_one(parts: &[Claim<'a>]) -> Claim<'a> {
        let count = Count::of(parts);
        let opposite = Claim::any([!count.at_least_one, count.at_least_two]);
        Claim::WithOpposite(Rc::new(count.exactly_one), Rc::new(opposite))
    }
}

impl<'a> Not for Claim<'a> {
    type Output = Claim<'a>;

    fn not(self) -> Claim<'a> {
        Claim::Not(Rc::new(self))
    }
}

/// How many of some claims hold.
struct Count<'a> {
    exactly_one: Claim<'a>,
    at_least_one: Claim<'a>,
    at_least_two: Claim<'a>,
}

impl<'a> Count<'a> {
    /// Counts each half, since listing every pair of claims would take quadratic space.
    fn of(parts: &[Claim<'a>]) -> Count<'a> {
        if parts.len() < 2 {
            return Count {
                exactly_one: Claim::any(parts.iter().cloned()),
                at_least_one: Claim::any(parts.iter().cloned()),
                at_least_two: Claim::never(),
            };
        }

        let (left, right) = parts.split_at(parts.len() / 2);
        let left = Count::of(left);
        let right = Count::of(right);
        let only_left = Claim::all([left.exactly_one, !right.at_least_one.clone()]);
        let only_right = Claim::all([right.exactly_one, !left.at_least_one.clone()]);
        let halves = [left.at_least_one, right.at_least_one];
        let in_both = Claim::all(halves.clone());
        Count {
            exactly_one: Claim::any([only_left, only_right]),
            at_least_one: Claim::any(halves),
            at_least_two: Claim::any([left.at_least_two, right.at_least_two, in_both]),
        }
    }
}
