//! A fuzz target for the parsers of operator descriptions: Go comment markers and Markdown.

use crate::inspect::preview::markdown;
use crate::project::markers::go::{self, Declared, Marker};
use crate::project::markers::marker::{Arguments, Target};
use crate::text::source::Pos;

/// The only HTML elements that a rendered Markdown description may contain.
#[rustfmt::skip]
const ELEMENTS: &[&str] = &[
    "a", "blockquote", "br /", "code", "del", "em", "h3", "h4", "h5", "h6", "hr /", "li", "ol", "p",
    "pre", "strong", "table", "tbody", "td", "th", "thead", "tr", "ul",
];
const ATTRIBUTES: &[&str] = &[
    r#"a href="http://"#,
    r#"a href="https://"#,
    r#"a href="mailto:"#,
    r#"ol start=""#,
];

pub fn prose(text: &str) {
    go_file(text);
    description(text);
}

/// Parses `text` as Go source, and asserts that each comment marker's position is inside the text.
fn go_file(text: &str) {
    go::build_tags::is_built_by_header(text);
    let file = go::parse(text, Pos::FIRST);
    check_markers(&file.markers, text);
    check_declared(&file.types, text);
}

fn check_declared(all: &[Declared], text: &str) {
    for declared in all {
        declared.json_key();
        check_markers(&declared.markers, text);
        check_declared(declared.fields(), text);
    }
}

fn check_markers(markers: &[Marker], text: &str) {
    for marker in markers {
        let offset = marker.pos.offset_from(Pos::FIRST).unwrap();
        assert!(text.is_char_boundary(offset), "{offset} in {text:?}");
        let arguments = marker.text.split_once("csv:").unwrap_or_default().1;
        if let Err(cause) = Arguments::parse(arguments, Target::Field) {
            assert!(!cause.is_empty());
        }
    }
}

/// Asserts that Markdown renders to only allowed HTML elements and allowed attributes.
fn description(text: &str) {
    let html = markdown::to_html(text);
    for opened in html.split('<').skip(1) {
        let (tag, _) = opened.split_once('>').unwrap();
        let value = ATTRIBUTES.iter().find_map(|it| tag.strip_prefix(it));
        let is_harmless = match value {
            Some(value) => value.find('"') == Some(value.len() - 1),
            None => ELEMENTS.contains(&tag.trim_start_matches('/')),
        };
        assert!(is_harmless, "<{tag}> from {text:?}");
    }
}
