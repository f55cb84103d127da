//! Searches for a way in which a stored value can satisfy a claim, by the tableau method: it
//! gathers what must hold, tries each alternative in turn, and drops those that are contradictory.

use std::ops::Not;
use std::rc::Rc;

use super::budget::Budget;
use super::claim::Claim;
use super::constraint::Constraint;
use super::facts::Facts;
use super::keywords::{fits, premises};
use super::shape::Shape;

/// Returns false only if no value stored in `shape` satisfies the claim.
pub fn is_satisfiable<'a>(shape: Shape<'a>, claim: Claim<'a>, budget: &mut Budget) -> bool {
    let mut first = Attempt::default();
    let place = first.add_place(shape, None);
    first.goals.push(Goal::to_prove(place, claim));

    let mut attempts = vec![first];
    while let Some(mut attempt) = attempts.pop() {
        if !budget.spend(1) {
            return true;
        }
        if !attempt.gather_facts(budget) {
            continue;
        }
        let Some(choice) = attempt.choices.pop() else {
            return true;
        };
        for goal in choice.iter().rev() {
            if !budget.spend(attempt.size()) {
                return true;
            }
            let mut alternative = attempt.clone();
            alternative.goals.push(goal.clone());
            attempts.push(alternative);
        }
    }
    false
}

/// A claim that must be true, or must be false, of the value at one place.
#[derive(Clone)]
struct Goal<'a> {
    /// An index into the attempt's `places`.
    place: usize,
    claim: Claim<'a>,
    must_hold: bool,
}

impl<'a> Goal<'a> {
    fn to_prove(place: usize, claim: Claim<'a>) -> Goal<'a> {
        Goal {
            place,
            claim,
            must_hold: true,
        }
    }

    fn for_part(&self, part: &Claim<'a>) -> Goal<'a> {
        Goal {
            claim: part.clone(),
            ..*self
        }
    }
}

/// The value itself, or a field that it is assumed to have.
#[derive(Clone)]
struct Place<'a> {
    /// The index of the object's place, and the name of the field.
    parent: Option<(usize, &'a str)>,
    facts: Facts<'a>,
    is_checked: bool,
}

/// One combination of alternatives, and what follows from it.
#[derive(Clone, Default)]
struct Attempt<'a> {
    places: Vec<Place<'a>>,
    goals: Vec<Goal<'a>>,
    /// Groups of goals, in each of which one is enough. They wait until all `goals` are facts.
    choices: Vec<Rc<[Goal<'a>]>>,
}

impl<'a> Attempt<'a> {
    fn size(&self) -> usize {
        let facts: usize = self.places.iter().map(|place| place.facts.len()).sum();
        self.places.len() + self.choices.len() + facts
    }

    fn add_place(&mut self, shape: Shape<'a>, parent: Option<(usize, &'a str)>) -> usize {
        let index = self.places.len();
        self.places.push(Place {
            parent,
            facts: Facts::about(shape),
            is_checked: false,
        });
        self.goals.push(Goal::to_prove(index, premises(shape)));
        index
    }

    /// Turns all goals into facts and choices. Returns false if the facts contradict each other.
    fn gather_facts(&mut self, budget: &mut Budget) -> bool {
        let waiting = self.choices.len();
        while let Some(goal) = self.goals.pop() {
            if !budget.spend(1) {
                return true;
            }
            self.expand(goal);
        }
        if self.choices[waiting..].iter().any(|it| it.is_empty()) {
            return false;
        }
        // The question's own choices were found first, and are the likeliest to end the search.
        self.choices[waiting..].reverse();

        for place in self.places.iter_mut().filter(|place| !place.is_checked) {
            if !place.facts.are_possible(budget) {
                return false;
            }
            place.is_checked = true;
        }
        true
    }

    fn expand(&mut self, goal: Goal<'a>) {
        match (&goal.claim, goal.must_hold) {
            (Claim::Unknown, _) => {}
            (Claim::Meets(constraint), is_met) => {
                let place = &mut self.places[goal.place];
                place.facts.add(constraint.clone(), is_met);
                place.is_checked = false;
            }
            (Claim::Not(inner), must_hold) => {
                let mut opposite = goal.for_part(inner);
                opposite.must_hold = !must_hold;
                self.goals.push(opposite);
            }
            (Claim::WithOpposite(claim, _), true) | (Claim::WithOpposite(_, claim), false) => {
                self.goals
                    .push(Goal::to_prove(goal.place, Claim::clone(claim)));
            }
            (Claim::All(parts) | Claim::Any(parts), _) if parts.len() == 1 => {
                self.goals.push(goal.for_part(&parts[0]));
            }
            (Claim::All(parts), true) | (Claim::Any(parts), false) => {
                self.goals.extend(parts.iter().map(|it| goal.for_part(it)));
            }
            (Claim::Any(parts), true) | (Claim::All(parts), false) => {
                let alternatives = parts.iter().map(|it| goal.for_part(it));
                self.choices.push(alternatives.collect());
            }
            (Claim::Field(name, inner), true) => self.enter_field(goal.place, name, inner),
            (Claim::Field(name, inner), false) => {
                let differs = Claim::field(name, Claim::Not(Rc::clone(inner)));
                let either = Claim::any([!Claim::has(name), differs]);
                self.goals.push(Goal::to_prove(goal.place, either));
            }
        }
    }

    fn enter_field(&mut self, object: usize, name: &'a str, claim: &Claim<'a>) {
        self.goals.push(Goal::to_prove(object, Claim::has(name)));
        // If the field is pruned, the goal above already contradicts the facts.
        let Some(shape) = self.places[object].facts.shape.field(name) else {
            return;
        };
        let parent = Some((object, name));
        let known = self.places.iter().position(|it| it.parent == parent);
        let place = known.unwrap_or_else(|| self.add_place(shape, parent));
        self.goals.push(Goal::to_prove(place, claim.clone()));
    }
}

/// Whether an item can fit each `items` that a list meets, and some item break each of the others.
pub fn can_have_items(facts: &Facts, budget: &mut Budget) -> bool {
    let claim_of = |constraint: &_| match *constraint {
        Constraint::Items(branch) => Some(fits(branch, None)),
        _ => None,
    };
    let met = Claim::all(facts.met.iter().filter_map(claim_of));
    let mut needed: Vec<_> = facts
        .broken
        .iter()
        .filter_map(claim_of)
        .map(Not::not)
        .collect();
    if needed.is_empty() {
        needed.push(Claim::always());
    }
    needed.into_iter().all(|claim| {
        let item = Claim::all([met.clone(), claim]);
        is_satisfiable(facts.shape.items(), item, budget)
    })
}
