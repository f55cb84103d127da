//! What holds for every input. The property tests and the fuzzer both feed these.

mod catalog;
mod cel;
mod layout;
#[cfg(test)]
pub(crate) mod properties;
mod prose;
#[cfg(test)]
mod random;
mod settings;
mod short_text;
mod targets;

pub use targets::{TARGETS, Target, target};

use crate::finding::{self, Report};
use crate::model::kube::syntax::quantity;
use crate::project::markers::go;
use crate::project::markers::marker::{self, Arguments};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node};
use crate::{Options, Severity};

/// Any text parses or is refused, and what parses is written so that it reads back the same.
pub fn yaml_text(text: &str) {
    for range in yaml::split(text) {
        let piece = &text[range];
        readers_agree(piece);
        if let Ok(parsed) = yaml::parse(piece, Pos::NONE) {
            for document in &parsed.documents {
                round_trip(document);
            }
        }
    }
}

/// Whatever the quick reader reads, the full one reads as the same tree at the same positions.
/// Returns whether it read it.
pub fn readers_agree(text: &str) -> bool {
    let start = Sources::default().mention("");
    let Some(quick) = yaml::parse_block(text, start) else {
        return false;
    };

    let full = yaml::parse_any(text, start).unwrap_or_else(|error| panic!("{error:?} in {text:?}"));
    assert_eq!(full.documents, std::slice::from_ref(&quick), "{text:?}");
    assert!(full.repeated_keys.is_empty(), "{text:?}");
    assert_eq!(positions(&full.documents[0]), positions(&quick), "{text:?}");
    true
}

fn positions(node: &Node) -> Vec<Pos> {
    let mut all = Vec::new();
    node.walk(&mut |inner| all.push(inner.pos));
    all
}

/// Any string survives as a key, a value and an item.
pub fn yaml_string(text: &str) {
    let entries = [(text, Node::from(text)), ("list", Node::from(vec![text]))];
    round_trip(&Node::from_iter(entries));

    let inline = format!("a: {}", yaml::inline(text));
    assert_eq!(read_all(&inline), [yaml::map! { "a": text }], "{inline:?}");
}

fn round_trip(node: &Node) {
    // Manifests are maps, so we never write a lone scalar.
    if node.is_map() || node.is_seq() {
        let text = yaml::write(node);
        readers_agree(&text);
        assert_eq!(read_all(&text), std::slice::from_ref(node), "{text:?}");
    }
}

/// The documents of a text that must parse.
fn read_all(text: &str) -> Vec<Node> {
    let mut documents = Vec::new();
    for range in yaml::split(text) {
        match yaml::parse(&text[range], Pos::NONE) {
            Ok(parsed) => documents.extend(parsed.documents),
            Err(error) => panic!("{error:?} in {text:?}"),
        }
    }
    documents
}

/// A canonical quantity stays as it is.
pub fn quantity(text: &str) {
    if let Some(once) = quantity::canonical(text) {
        assert_eq!(quantity::canonical(&once).as_ref(), Some(&once), "{text:?}");
    }
}

/// Any text, as a marker's arguments and as Go, is read or refused.
pub fn marker(text: &str) {
    for target in [marker::Target::Type, marker::Target::Field] {
        if let Err(cause) = Arguments::parse(text, target) {
            assert!(!cause.is_empty());
        }
    }
    let source = format!("package a\n// +{text}\ntype A struct {{\n{text}\n}}\n");
    for marker in go::parse(&source, Pos::NONE).markers {
        assert!(source.contains(&marker.text));
    }
}

/// Whatever `generate` writes without a warning, `validate` passes. Returns whether it wrote such
/// a bundle.
pub fn bundle(manifests: &str) -> bool {
    let options = Options::new("widget-operator", "0.1.0");
    let Ok(generated) = crate::generate(manifests, &options) else {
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

/// Two inputs in one text, with a `---` line between them. The second may be absent.
fn halves(text: &str) -> (&str, &str) {
    text.rsplit_once("\n---\n").unwrap_or((text, ""))
}

fn first_document(text: &str) -> Option<Node> {
    let parsed = yaml::parse_stream(text, Pos::NONE).ok()?;
    parsed.documents.into_iter().next()
}

/// A report whose only file is the text, and where that starts.
fn report_on(text: &str) -> (Report, Pos) {
    let mut report = Report::default();
    let start = report.sources.add("a.yaml", text.to_owned()).unwrap();
    (report, start)
}

/// Each finding has a cause, and can be shown with its line.
fn assert_printable(report: &Report) {
    for (_, finding) in report.shown(Severity::Note) {
        assert!(!finding.cause.is_empty(), "{finding:?}");
    }
    finding::to_text(report, Severity::Note);
}
