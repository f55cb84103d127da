//! Parses a label selector in kubectl's command-line syntax, such as `a=b,c in (d, e),!f`.

use crate::model::kube::syntax::names;
use crate::text::yaml::{Node, map};

/// Parses a selector string into a YAML tree with `matchExpressions`, or `None` if it is invalid.
pub fn parse(text: &str) -> Option<Node> {
    let mut expressions = Vec::new();
    for term in split_terms(text) {
        expressions.push(parse_term(term.trim())?);
    }
    Some(map! { "matchExpressions": expressions })
}

/// Splits a selector string at each comma that is outside parentheses.
fn split_terms(text: &str) -> impl Iterator<Item = &str> {
    let mut in_set = false;
    text.split(move |c| {
        match c {
            '(' => in_set = true,
            ')' => in_set = false,
            _ => {}
        }
        c == ',' && !in_set
    })
}

fn parse_term(text: &str) -> Option<Node> {
    if let Some((head, set)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
        let words: Vec<_> = head.split_whitespace().collect();
        return match words[..] {
            [key, "in"] => requirement(key, "In", set),
            [key, "notin"] => requirement(key, "NotIn", set),
            _ => None,
        };
    }
    if let Some((key, value)) = text.split_once("!=") {
        return requirement(key, "NotIn", value);
    }
    if let Some((key, value)) = text.split_once("==").or(text.split_once('=')) {
        return requirement(key, "In", value);
    }
    match text.strip_prefix('!') {
        Some(key) => requirement(key, "DoesNotExist", ""),
        None => requirement(text, "Exists", ""),
    }
}

fn requirement(key: &str, operator: &str, values: &str) -> Option<Node> {
    let key = key.trim();
    if !names::is_key(key) {
        return None;
    }
    let values: Vec<_> = values.split(',').map(str::trim).collect();
    Some(map! { "key": key, "operator": operator, "values": values })
}
