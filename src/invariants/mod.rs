//! Assertions that must hold for every input. The property tests and the fuzzer both call them.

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

/// Checks that parsing any text does not panic, and that what parses survives a write and re-read.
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

/// Asserts that if the fast YAML reader accepts `text`, the full reader gives the same tree and
/// positions. Returns whether the fast reader accepted it.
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

/// Asserts that any string is unchanged by writing and re-reading it as a YAML key, value or item.
pub fn yaml_string(text: &str) {
    let entries = [(text, Node::from(text)), ("list", Node::from(vec![text]))];
    round_trip(&Node::from_iter(entries));

    let inline = format!("a: {}", yaml::inline(text));
    assert_eq!(read_all(&inline), [yaml::map! { "a": text }], "{inline:?}");
}

fn round_trip(node: &Node) {
    // Skip a top-level scalar: manifests are maps, so we never write one as a document.
    if node.is_map() || node.is_seq() {
        let text = yaml::write(node);
        readers_agree(&text);
        assert_eq!(read_all(&text), std::slice::from_ref(node), "{text:?}");
    }
}

fn read_all(text: &str) -> Vec<Node> {
    match yaml::parse_stream(text, Pos::NONE) {
        Ok(parsed) => parsed.documents,
        Err(error) => panic!("{error:?} in {text:?}"),
    }
}

/// Asserts that canonicalizing a Kubernetes quantity a second time does not change it.
pub fn quantity(text: &str) {
    if let Some(once) = quantity::canonical(text) {
        assert_eq!(quantity::canonical(&once).as_ref(), Some(&once), "{text:?}");
    }
}

/// Checks that parsing any text as Go source, or as a comment marker's arguments, cannot panic.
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

/// Asserts that a bundle that `generate` builds without warnings also passes `validate`. Returns
/// whether `generate` built such a bundle from these manifests.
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

/// Splits one fuzz input into two at its last `---` line. With no such line, the second is empty.
fn split_input(text: &str) -> (&str, &str) {
    text.rsplit_once("\n---\n").unwrap_or((text, ""))
}

fn first_document(text: &str) -> Option<Node> {
    let parsed = yaml::parse_stream(text, Pos::NONE).ok()?;
    parsed.documents.into_iter().next()
}

/// Creates a report with `text` as its only source file, and returns it with the text's position.
fn report_on(text: &str) -> (Report, Pos) {
    let mut report = Report::default();
    let start = report.sources.add("a.yaml", text.to_owned()).unwrap();
    (report, start)
}

/// Asserts that every finding has a message, and that printing the report does not panic.
fn assert_printable(report: &Report) {
    for (_, finding) in report.shown(Severity::Note) {
        assert!(!finding.cause.is_empty(), "{finding:?}");
    }
    finding::to_text(report, Severity::Note);
}
