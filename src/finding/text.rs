//! Findings for people.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexMap;

use super::{Finding, Note, Report, Severity, count};
use crate::text::source::{Pos, Sources};

/// Characters of a source line shown on each side of a position.
const EXCERPT_REACH: usize = 100;

/// Coloured text; the stream that prints it strips the colour where there should be none.
pub fn to_text(report: &Report, least: Severity) -> String {
    let mut repeats: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for (severity, finding) in report.shown(least) {
        repeats
            .entry((severity, finding.code, &finding.fix))
            .or_default()
            .push(finding);
    }
    let renderer = Renderer::styled();
    let blocks = repeats.iter().map(|((severity, ..), findings)| {
        renderer.render(&[group(*severity, findings, &report.sources)])
    });
    let mut text: String = blocks.map(|block| block + "\n\n").collect();
    let totals = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| (severity, report.count(severity)));
    let totals = totals
        .iter()
        .filter(|(severity, total)| *severity >= least && *total > 0);
    let totals: Vec<_> = totals
        .map(|(severity, total)| count(*total, severity.name()))
        .collect();
    if !totals.is_empty() {
        text += &format!("{}\n", totals.join(", "));
    }
    text
}

/// The first finding in full, and one line for each repeat.
fn group<'a>(severity: Severity, findings: &[&'a Finding], sources: &'a Sources) -> Group<'a> {
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let first = findings[0];
    let mut group = Group::with_title(
        level
            .primary_title(printable(&first.cause))
            .id(first.code.name()),
    );
    if let Some(place) = sources.place(first.pos) {
        let file = printable(place.file);
        group = match place
            .excerpt
            .filter(|(before, after)| !after.is_empty() && before.len() <= EXCERPT_REACH)
        {
            Some((before, after)) => {
                let after: String = after.chars().take(EXCERPT_REACH).collect();
                let [before, after] =
                    [before, &after].map(|part| printable(&part.replace('\t', "    ")));
                let mark = AnnotationKind::Primary.span(before.len()..before.len() + after.len());
                group.element(
                    Snippet::source(before + &after)
                        .path(file)
                        .line_start(place.line)
                        .annotation(mark),
                )
            }
            None => group.element(
                Origin::path(file)
                    .line(place.line)
                    .char_column(place.column),
            ),
        };
        // A line number in a pipe says little, so name the object too.
        let object = unnamed(place.object, &first.cause).filter(|_| place.file.starts_with('<'));
        group =
            group.elements(object.map(|name| Level::NOTE.with_name("in").message(printable(name))));
        group = group.elements(
            place
                .template
                .map(|name| Level::NOTE.with_name("template").message(printable(name))),
        );
    }
    let note = |note: &Note| Level::NOTE.message(located(&note.text, note.pos, sources));
    group = group.elements(first.notes.iter().map(note));
    for repeat in &findings[1..] {
        group = group.element(Level::NOTE.with_name("also").message(located(
            &repeat.cause,
            repeat.pos,
            sources,
        )));
        group = group.elements(repeat.notes.iter().map(note));
    }
    group.elements((!first.fix.is_empty()).then(|| Level::HELP.message(printable(&first.fix))))
}

/// The object as `Kind/name`, unless the text names it already.
fn unnamed<'a>(object: Option<&'a str>, text: &str) -> Option<&'a str> {
    object.filter(|object| {
        object
            .split_once('/')
            .is_some_and(|(_, name)| !name.is_empty() && !text.contains(&format!("`{name}`")))
    })
}

pub fn located(text: &str, pos: Pos, sources: &Sources) -> String {
    printable(&match sources.place(pos) {
        Some(place) => {
            let object = unnamed(place.object, text)
                .map(|name| format!(", in {name}"))
                .unwrap_or_default();
            let template = place
                .template
                .map(|name| format!(", from {name}"))
                .unwrap_or_default();
            format!("{text} ({}:{}{object}{template})", place.file, place.line)
        }
        None => text.to_owned(),
    })
}

/// Escapes what would move a terminal's cursor, recolour it or reverse its text.
pub fn printable(text: &str) -> String {
    let is_active =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
    }
    shown
}
