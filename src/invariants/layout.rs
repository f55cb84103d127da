//! A fuzz target for code that depends on YAML formatting: the tokenizer, yamllint and the editor.

use super::{first_document, split_input};
use crate::check::operatorhub::bundle::yamllint;
use crate::text::source::Pos;
use crate::text::yaml::edit::{self, Editor};
use crate::text::yaml::tokens::tokens;
use crate::text::yaml::{self, Node};

/// Asserts that all reported offsets are valid in `text`. Then tests the editor, by editing the
/// documents before the last `---` line to match the document after it.
pub fn yaml_layout(text: &str) {
    for offset in places_in(text) {
        assert!(text.is_char_boundary(offset), "{offset} in {text:?}");
    }

    let (old_text, new_text) = split_input(text);
    if let Some(new) = first_document(new_text).filter(Node::is_map) {
        edit_each_document(old_text, &new);
    }
}

fn places_in(text: &str) -> Vec<usize> {
    let mut places = Vec::new();
    match tokens(text) {
        Ok(tokens) => places.extend(tokens.iter().flat_map(|it| [it.range.start, it.range.end])),
        Err(malformed) => places.push(malformed.offset),
    }
    places.extend(yamllint::check(text).iter().map(|(offset, _)| offset));
    places.extend(yaml::first_value_end(text));
    places.extend(yaml::find_go_rejection(text).map(|(offset, _)| offset));
    for range in yaml::written_nulls(text) {
        places.extend([range.start, range.end]);
    }
    places
}

fn edit_each_document(text: &str, new: &Node) {
    let Ok(parsed) = yaml::parse_stream(text, Pos::FIRST) else {
        return;
    };
    let editor = Editor::new(text);
    for old in parsed.documents.iter().filter(|it| it.is_map()) {
        let offset = old.pos.offset_from(Pos::FIRST).unwrap();
        let Some(replacement) = editor.edit(offset, old, new) else {
            continue;
        };
        let edited = edit::apply(text, vec![replacement]).unwrap();
        for offset in edit::lost_comments(text, &edited) {
            assert!(text[offset..].starts_with('#'), "{offset} in {text:?}");
        }
    }
}
