//! Checks that a literal CEL format string, as in `'%d'.format([x])`, matches its arguments.

use super::fault::Fault;
use super::library::ORDERED;
use super::types::Simple::{self, *};
use super::types::Type;
use crate::finding::count;

pub fn check(template: &str, arguments: &[Type]) -> Result<(), Fault> {
    let verbs = verbs_of(template);
    for (verb, argument) in verbs.iter().zip(arguments) {
        if !takes(*verb, argument) {
            let cause = format!("formats `{argument}` with `%{verb}`");
            let fix = "use `%s` for a string or a list, `%d` for an integer and `%f` for a double";
            return Err(Fault::new(cause, fix));
        }
    }

    if verbs.len() != arguments.len() {
        let clauses = count(verbs.len(), "clause");
        let given = count(arguments.len(), "argument");
        let cause = format!("has a format with {clauses} and {given}");
        let fix = "give one argument for each `%`, and write a percent sign as `%%`";
        return Err(Fault::new(cause, fix));
    }
    Ok(())
}

/// Returns the conversion letter of each `%` clause in a format string, such as `f` for `%.2f`.
fn verbs_of(template: &str) -> Vec<char> {
    let mut verbs = Vec::new();
    let mut characters = template.chars();
    while characters.any(|it| it == '%') {
        match characters.next() {
            Some('%') => {}
            Some('.') => verbs.push(characters.find(|it| !it.is_ascii_digit()).unwrap_or(' ')),
            verb => verbs.push(verb.unwrap_or(' ')),
        }
    }
    verbs
}

fn takes(verb: char, argument: &Type) -> bool {
    let taken: &[Simple] = match verb {
        's' if matches!(argument, Type::List(_) | Type::Map(..)) => return true,
        's' if argument.is(Null) || argument.is(TypeName) => return true,
        's' => ORDERED,
        'd' | 'o' => &[Int, Uint],
        'f' | 'e' => &[Double, Text],
        'b' => &[Int, Uint, Bool],
        'x' | 'X' => &[Int, Uint, Text, Bytes],
        _ => return false,
    };
    argument.is_dynamic() || taken.iter().any(|it| argument.is(*it))
}
