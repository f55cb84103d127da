//! YAML that Kubernetes reads, and at which the pipeline's own reader, PyYAML, gives up.

use crate::finding::{Code, Finding};
use crate::text::source::Pos;
use crate::text::yaml::tokens::{Token, TokenKind, tokens};

/// YAML 1.1 gives these a meaning as keys, and none as values.
const SPECIAL_KEYS: [&str; 2] = ["=", "<<"];

pub fn check(text: &str) -> Vec<(usize, Finding)> {
    // What is no YAML at all is reported when the bundle is read.
    let tokens = tokens(text).unwrap_or_default();
    let mut found = Vec::new();
    found.extend(second_document(text, &tokens));

    for (before, token) in tokens.iter().zip(tokens.iter().skip(1)) {
        // A tag, as in `!!merge <<`, says how to read it.
        let is_bare = token.kind == TokenKind::Plain && before.kind != TokenKind::Property;
        let written = &text[token.range.clone()];
        if is_bare && token.key.is_none() && SPECIAL_KEYS.contains(&written) {
            let cause = format!("OperatorHub's pipeline cannot read a bare `{written}` as a value");
            let fix = "put it in quotes in the bundle's file, each time that you generate it";
            found.push((
                token.range.start,
                Code::PipelineRefuses.at(Pos::NONE, cause).help(fix),
            ));
        }
    }
    found
}

fn second_document(text: &str, tokens: &[Token]) -> Option<(usize, Finding)> {
    let written = |token: &Token| &text[token.range.clone()];
    let past_directives = tokens.iter().skip_while(|it| written(it).starts_with('%'));
    let marker = past_directives
        .skip(1)
        .find(|it| it.kind == TokenKind::Marker && written(it) == "---")?;

    let cause =
        "OperatorHub's pipeline cannot read a file with a second document, even an empty one";
    let finding = Code::PipelineRefuses
        .at(Pos::NONE, cause)
        .help("remove this `---`");
    Some((marker.range.start, finding))
}
