//! Finds YAML that Kubernetes accepts but that the hub's pipeline cannot load with PyYAML.

use crate::finding::{Code, Finding};
use crate::text::source::Pos;
use crate::text::yaml::tokens::{Token, TokenKind, tokens};

/// Scalars that YAML 1.1 treats as special map keys. PyYAML rejects them as unquoted values.
const SPECIAL_KEYS: [&str; 2] = ["=", "<<"];

pub fn check(text: &str) -> Vec<(usize, Finding)> {
    // Ignore syntax errors here, because loading the bundle has already reported them.
    let tokens = tokens(text).unwrap_or_default();
    let mut found = Vec::new();
    found.extend(second_document(text, &tokens));

    for (before, token) in tokens.iter().zip(tokens.iter().skip(1)) {
        // PyYAML accepts the scalar if it has an explicit tag, as in `!!merge <<`.
        let is_bare = token.kind == TokenKind::Plain && before.kind != TokenKind::Property;
        let written = &text[token.range.clone()];
        if is_bare && token.key.is_none() && SPECIAL_KEYS.contains(&written) {
            let cause = format!("the hub's pipeline cannot read a bare `{written}` as a value");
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

    let cause = "the hub's pipeline cannot read a file with a second document, even an empty one";
    let finding = Code::PipelineRefuses
        .at(Pos::NONE, cause)
        .help("remove this `---`");
    Some((marker.range.start, finding))
}
