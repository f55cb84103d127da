//! yamllint's `indentation` rule: every level must be indented by as many spaces as the file's
//! first indented line. A list may also start in the same column as its key.

use super::{Fault, Rule};
use crate::text::yaml::tokens::{Token, TokenKind};

/// The expected column of a line's first token: an exact column, or one indent level past a column.
#[derive(Clone, Copy)]
enum Place {
    At(usize),
    StepFrom(usize),
}

/// A `{` or `[` that has not been closed yet.
struct Bracket {
    /// The indentation of the line that contains the opening bracket.
    line_indent: usize,
    /// The column at which the bracket's items must start. The first item sets it.
    items: Option<usize>,
}

#[derive(Default)]
struct IndentTracker {
    step: Option<usize>,
    brackets: Vec<Bracket>,
    line_indent: usize,
}

pub fn check(tokens: &[Token]) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut tracker = IndentTracker::default();
    for (index, token) in tokens.iter().enumerate() {
        let mut column = token.column;
        if token.starts_line {
            tracker.line_indent = token.column;
            if let Some(place) = tracker.place_of(token, &tokens[..index]) {
                column = tracker.column_of(place, token);
            }
        }
        if column != token.column {
            let problem = format!(
                "the line is indented by {} and not by {column}",
                token.column
            );
            let fix = "indent every level by as many spaces as the first indented line";
            faults.push(Rule::Indentation.at(token.range.start, problem, fix));
        }
        if !tracker.brackets.is_empty() {
            faults.extend(check_empty_string(token, tokens.get(index + 1)));
        }
        tracker.advance(token, column);
    }
    faults
}

/// Mimics a yamllint quirk: a line that starts with `'',` inside brackets counts as misindented.
fn check_empty_string(token: &Token, next: Option<&Token>) -> Option<Fault> {
    let is_empty_string = token.kind == TokenKind::Delimited && token.range.len() == "''".len();
    let has_comma = next?.kind == TokenKind::Comma;
    let problem = "an empty string starts the line and a comma follows";
    let fix = "put the list on one line, or write it with dashes";
    (token.starts_line && is_empty_string && has_comma)
        .then(|| Rule::Indentation.at(token.range.start, problem, fix))
}

impl IndentTracker {
    /// Returns the expected column of a line's first token, or `None` if there is nothing to check.
    fn place_of(&self, token: &Token, before: &[Token]) -> Option<Place> {
        let Some(bracket) = self.brackets.last() else {
            return place_in_block(token, before);
        };
        let follows_colon = before.last()?.kind == TokenKind::Colon;
        Some(match bracket.items {
            _ if token.kind == TokenKind::Close => Place::At(bracket.line_indent),
            None => Place::StepFrom(bracket.line_indent),
            Some(items) if follows_colon => Place::StepFrom(items),
            Some(items) => Place::At(items),
        })
    }

    fn column_of(&mut self, place: Place, token: &Token) -> usize {
        match place {
            Place::At(column) => column,
            Place::StepFrom(outer) => {
                let taken = token.column.saturating_sub(outer);
                outer + *self.step.get_or_insert(taken)
            }
        }
    }

    /// Updates the stack of open brackets after `token`. `column` is the token's expected column.
    fn advance(&mut self, token: &Token, column: usize) {
        if let Some(bracket) = self.brackets.last_mut() {
            bracket.items.get_or_insert(column);
        }
        match token.kind {
            TokenKind::Open => self.brackets.push(Bracket {
                line_indent: self.line_indent,
                items: None,
            }),
            TokenKind::Close => drop(self.brackets.pop()),
            _ => {}
        }
    }
}

fn place_in_block(token: &Token, before: &[Token]) -> Option<Place> {
    let (sign, property) = match before {
        [] => return Some(Place::At(0)),
        [.., sign, property] if property.kind == TokenKind::Property => (sign, Some(property)),
        [.., sign] => (sign, None),
    };
    let outer = match sign.kind {
        TokenKind::Marker => return Some(Place::At(0)),
        TokenKind::Colon => sign.map?.column,
        TokenKind::Dash | TokenKind::QuestionMark => sign.column,
        _ => return None,
    };
    // A token that is not indented follows an empty value, or starts a list in its key's column.
    if token.column <= outer {
        return None;
    }

    // A value must align with its anchor or tag, unless the anchor or tag is on the key's line.
    match property {
        Some(it) if it.starts_line || sign.kind != TokenKind::Colon => Some(Place::At(it.column)),
        _ => Some(Place::StepFrom(outer)),
    }
}
