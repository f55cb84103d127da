//! Decides whether a string can agree with some facts about its length, format and patterns.

use super::budget::Budget;
use super::constraint::{Choices, Constraint, Type};
use super::facts::Facts;
use super::formats::StringFormat;
use super::patterns::Wanted;

pub fn allow_a_string(facts: &Facts, budget: &mut Budget) -> bool {
    let lengths = facts.sizes(Type::String);
    if lengths.is_empty() || formats_in(&facts.broken).any(|it| follows(it, facts)) {
        return false;
    }
    if *lengths.end() == 0 {
        return facts.agree_with(&"".into());
    }

    let mut wanted = Wanted::of_length(lengths);
    for (constraint, is_met) in facts.iter() {
        match (constraint, is_met) {
            (Constraint::Pattern(regex), _) => wanted.add(regex.as_str(), is_met),
            (Constraint::Enum(choices), _) => wanted.add(&pattern_of(choices), is_met),
            (Constraint::Format(format), true) => {
                if let Some(outline) = format.outline() {
                    wanted.add(outline, true);
                }
            }
            _ => {}
        }
    }
    wanted.may_exist(budget)
}

fn follows(format: StringFormat, facts: &Facts) -> bool {
    format.allows_everything() || formats_in(&facts.met).any(|met| met.implies(format))
}

fn formats_in(constraints: &[Constraint]) -> impl Iterator<Item = StringFormat> {
    constraints.iter().filter_map(|it| match it {
        Constraint::Format(format) => Some(*format),
        _ => None,
    })
}

/// A pattern that matches exactly the strings of an `enum`.
fn pattern_of(choices: &Choices) -> String {
    let strings = choices.values().filter_map(|value| value.as_str());
    let mut alternatives: Vec<_> = strings.map(regex_syntax::escape).collect();
    // This class matches nothing. Without it, an `enum` of numbers would match the empty string.
    alternatives.push(r"[^\s\S]".to_owned());
    format!("^(?:{})$", alternatives.join("|"))
}
