//! A file indents by one step throughout: the first that it takes. A list may also stand right
//! under its key.

use super::{Fault, Rule};
use crate::text::yaml::tokens::{Token, TokenKind};

/// Where a token belongs if it starts a line.
#[derive(Clone, Copy)]
enum Place {
    At(usize),
    StepFrom(usize),
}

/// An open `{` or `[`.
struct Bracket {
    /// That of the line which it is on.
    indent: usize,
    /// The column of its items, once the first has shown it.
    items: Option<usize>,
}

#[derive(Default)]
struct Walk {
    step: Option<usize>,
    brackets: Vec<Bracket>,
    /// That of the current line.
    indent: usize,
}

pub fn check(tokens: &[Token]) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut walk = Walk::default();
    for (index, token) in tokens.iter().enumerate() {
        let mut column = token.column;
        if token.starts_line {
            walk.indent = token.column;
            if let Some(place) = walk.place_of(token, &tokens[..index]) {
                column = walk.column_of(place, token);
            }
        }
        if column != token.column {
            let problem = format!(
                "the line is indented by {} and not by {column}",
                token.column
            );
            let fix = "indent each level by as much as the file's first";
            faults.push(Rule::Indentation.at(token.range.start, problem, fix));
        }
        if !walk.brackets.is_empty() {
            faults.extend(check_empty_string(token, tokens.get(index + 1)));
        }
        walk.pass(token, column);
    }
    faults
}

/// yamllint overlooks an empty string, and takes the comma after it for the start of the line.
fn check_empty_string(token: &Token, next: Option<&Token>) -> Option<Fault> {
    let is_empty_string = token.kind == TokenKind::Delimited && token.range.len() == "''".len();
    let has_comma = next?.kind == TokenKind::Comma;
    let problem = "an empty string starts the line and a comma follows";
    let fix = "put the list on one line, or write it with dashes";
    (token.starts_line && is_empty_string && has_comma)
        .then(|| Rule::Indentation.at(token.range.start, problem, fix))
}

impl Walk {
    /// `None` where YAML itself leaves no choice.
    fn place_of(&self, token: &Token, before: &[Token]) -> Option<Place> {
        let Some(bracket) = self.brackets.last() else {
            return place_in_block(token, before);
        };
        let follows_colon = before.last()?.kind == TokenKind::Colon;
        Some(match bracket.items {
            _ if token.kind == TokenKind::Close => Place::At(bracket.indent),
            None => Place::StepFrom(bracket.indent),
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

    /// `column` is where the token should have been.
    fn pass(&mut self, token: &Token, column: usize) {
        if let Some(bracket) = self.brackets.last_mut() {
            bracket.items.get_or_insert(column);
        }
        match token.kind {
            TokenKind::Open => self.brackets.push(Bracket {
                indent: self.indent,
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
    // The value was empty, or is a list right under its key.
    if token.column <= outer {
        return None;
    }

    // A value lines up with its anchor or tag, unless that stands beside the key.
    match property {
        Some(it) if it.starts_line || sign.kind != TokenKind::Colon => Some(Place::At(it.column)),
        _ => Some(Place::StepFrom(outer)),
    }
}
