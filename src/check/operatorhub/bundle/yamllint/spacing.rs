//! yamllint's rules on the spaces around brackets, commas, colons and dashes, and on tabs.

use super::{Fault, Rule};
use crate::text::yaml::tokens::{Token, TokenKind};

pub fn check(text: &str, tokens: &[Token]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (left, right) in tokens.iter().zip(tokens.iter().skip(1)) {
        if !right.starts_line {
            faults.extend(check_after(text, left, right));
            faults.extend(check_before(text, left, right));
        } else if right.kind == TokenKind::Comma {
            let fix = "move it to the end of the item before";
            faults.push(Rule::Commas.at(right.range.start, "a comma starts the line", fix));
        }
    }
    faults
}

/// Checks the spaces after `left`, if it is an opening bracket, a comma, a colon, `?` or a dash.
fn check_after(text: &str, left: &Token, right: &Token) -> Option<Fault> {
    let gap = left.range.end..right.range.start;
    let rule = match (left.kind, gap.len()) {
        (TokenKind::Open, 1..) => rule_of_bracket(text, left),
        (TokenKind::Comma, 0 | 2..) => Rule::Commas,
        (TokenKind::Colon | TokenKind::QuestionMark, 2..) => Rule::Colons,
        (TokenKind::Dash, 2..) => Rule::Hyphens,
        _ => return None,
    };

    let sign = &text[left.range.clone()];
    let (amount, fix) = match left.kind {
        TokenKind::Open => ("a space", "remove the space"),
        _ if gap.is_empty() => ("no space", "put one space there"),
        _ => ("more than one space", "put one space there"),
    };
    Some(rule.at(gap.start, format!("`{sign}` has {amount} after it"), fix))
}

/// Checks that there is no space before `right`, if it is a closing bracket, a comma or a colon.
fn check_before(text: &str, left: &Token, right: &Token) -> Option<Fault> {
    let gap = left.range.end..right.range.start;
    let rule = match (left.kind, right.kind, gap.len()) {
        // `check_after` reports `{ }`. In `*alias :` the space keeps the colon out of the name.
        (TokenKind::Open, TokenKind::Close, _) | (TokenKind::Alias, TokenKind::Colon, 1) => {
            return None;
        }
        (_, TokenKind::Close, 1..) => rule_of_bracket(text, right),
        (_, TokenKind::Comma, 1..) => Rule::Commas,
        (_, TokenKind::Colon, 1..) => Rule::Colons,
        _ => return None,
    };
    let sign = &text[right.range.clone()];
    Some(rule.at(
        gap.start,
        format!("`{sign}` has a space before it"),
        "remove the space",
    ))
}

fn rule_of_bracket(text: &str, bracket: &Token) -> Rule {
    match &text[bracket.range.clone()] {
        "{" | "}" => Rule::Braces,
        _ => Rule::Brackets,
    }
}

/// Finds the first tab outside quotes, block scalars and comments. Kubernetes allows most such
/// tabs, but yamllint cannot parse any.
pub fn check_tabs(text: &str, tokens: &[Token]) -> Option<Fault> {
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        for (index, sign) in line.match_indices(['\t', '#']) {
            let offset = line_start + index;
            match (sign, kind_at(tokens, offset)) {
                ("#", None) => break,
                ("\t", None | Some(TokenKind::Plain)) => {
                    let fix = "use a space, or put the text in quotes";
                    return Some(Rule::Syntax.at(offset, "a tab stands outside quotes", fix));
                }
                _ => {}
            }
        }
        line_start += line.len();
    }
    None
}

fn kind_at(tokens: &[Token], offset: usize) -> Option<TokenKind> {
    let passed = tokens.partition_point(|token| token.range.end <= offset);
    let token = tokens.get(passed)?;
    token.range.contains(&offset).then_some(token.kind)
}
