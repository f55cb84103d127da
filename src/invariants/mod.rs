//! What holds for every input. The property tests and the fuzzer both feed these.

#[cfg(test)]
pub(crate) mod properties;

use crate::Options;
use crate::Severity;
use crate::model::kube::quantity;
use crate::project::markers::go;
use crate::project::markers::marker::{Arguments, Target};
use crate::text::source::Pos;
use crate::text::yaml::{self, Node};

/// Any text parses or is refused, and what parses is written so that it reads back the same.
pub fn yaml_text(text: &str) {
    for range in yaml::split(text) {
        readers_agree(&text[range.clone()]);
        let documents = yaml::parse(&text[range], Pos::NONE).map(|parsed| parsed.documents);
        documents.unwrap_or_default().iter().for_each(round_trip);
    }
}

/// Whatever the quick reader reads, the full one reads as the same tree at the same positions. Returns whether it read it.
pub fn readers_agree(text: &str) -> bool {
    let start = crate::text::source::Sources::default().mention("");
    let Some(quick) = yaml::parse_block(text, start) else {
        return false;
    };
    let full = yaml::parse_any(text, start).unwrap_or_else(|error| panic!("{error:?} in {text:?}"));
    let positions = |node: &Node| {
        let mut all = Vec::new();
        node.walk(&mut |inner| all.push(inner.pos));
        all
    };
    assert_eq!(
        (&full.documents[..], full.repeated_keys.len()),
        (std::slice::from_ref(&quick), 0),
        "{text:?}"
    );
    assert_eq!(positions(&full.documents[0]), positions(&quick), "{text:?}");
    true
}

/// Any string survives as a key, a value and an item.
pub fn yaml_string(text: &str) {
    round_trip(
        &[(text, Node::from(text)), ("list", vec![text].into())]
            .into_iter()
            .collect(),
    );
    let inline = format!("a: {}", yaml::inline(text));
    assert_eq!(
        yaml::parse(&inline, Pos::NONE)
            .ok()
            .map(|parsed| parsed.documents),
        Some(vec![yaml::map! { "a": text }]),
        "{inline:?}"
    );
}

fn round_trip(node: &Node) {
    // Manifests are maps, so we never write a lone scalar.
    if node.is_map() || node.is_seq() {
        let text = yaml::write(node);
        readers_agree(&text);
        let pieces = yaml::split(&text)
            .into_iter()
            .map(|range| yaml::parse(&text[range], Pos::NONE).map(|parsed| parsed.documents));
        let read = pieces
            .collect::<Result<Vec<_>, _>>()
            .unwrap_or_else(|error| panic!("{error:?} in {text:?}"))
            .concat();
        assert_eq!(read, std::slice::from_ref(node), "{text:?}");
    }
}

/// A canonical quantity stays as it is.
pub fn quantity(text: &str) {
    if let Some(once) = quantity::canonical(text) {
        assert_eq!(quantity::canonical(&once).as_ref(), Some(&once), "{text:?}");
    }
}

/// Any text, as a marker's arguments and as Go, is read or refused.
pub fn marker(text: &str) {
    for target in [Target::Type, Target::Field] {
        if let Err(cause) = Arguments::parse(text, target) {
            assert!(!cause.is_empty());
        }
    }
    let source = format!("package a\n// +{text}\ntype A struct {{\n{text}\n}}\n");
    assert!(
        go::parse(&source, Pos::NONE)
            .markers
            .iter()
            .all(|marker| source.contains(&marker.text))
    );
}

/// Whatever `generate` writes without a warning, `validate` passes. Returns whether it wrote such a bundle.
pub fn bundle(manifests: &str) -> bool {
    let Ok(generated) = crate::generate(manifests, &Options::new("widget-operator", "0.1.0"))
    else {
        return false;
    };
    let is_clean = generated
        .findings
        .iter()
        .all(|finding| finding.severity == Severity::Note);
    let verdict = crate::validate(generated.files);
    assert!(!is_clean || verdict.is_ok(), "{verdict:?} for\n{manifests}");
    is_clean
}
