//! Formats findings as text for a terminal.

use std::collections::HashSet;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexMap;

use super::fix::{SETTINGS_FILE, as_yaml};
use super::fold::{ListLength, abridged, unlisted};
use super::{Finding, Note, Report, Safety, Severity, count};
use crate::text::source::{Excerpt, Place, Pos, Sources};

/// Characters of a source line shown on each side of a position.
const EXCERPT_WIDTH: usize = 100;

/// The note on a finding in kustomize's output that was traced only as far as its object.
pub(super) const ONLY_THE_OBJECT: &str =
    "this is the object; the line that sets the value was not found";

/// Returns the findings as coloured text. The output stream strips the colour if it is unwanted.
pub fn to_text(report: &Report, least: Severity) -> String {
    let folded = report.folded(least);
    let mut alike: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for (severity, finding) in &folded {
        let fix = &finding.fix;
        let key = (*severity, finding.code, &fix.sentence, fix.safety());
        alike.entry(key).or_default().push(finding);
    }

    let renderer = Renderer::styled();
    let length = ListLength::showing(least);
    let mut text = String::new();
    for ((severity, ..), findings) in alike {
        text += &renderer.render(&[block(severity, &findings, length, &report.sources)]);
        text += "\n\n";
    }
    let fixable = folded.iter().filter(|(_, finding)| finding.fix.is_safe());
    text + &totals_line(report, least, fixable.count())
}

/// Returns a line such as "1 error, 2 warnings", or nothing if no finding is at least `least`.
fn totals_line(report: &Report, least: Severity, fixable: usize) -> String {
    let mut totals = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let total = report.count(severity);
        if severity >= least && total > 0 {
            totals.push(count(total, severity.name()));
        }
    }
    if totals.is_empty() {
        return String::new();
    }
    let totals = totals.join(", ");
    match fixable {
        0 => format!("{totals}\n"),
        _ => format!("{totals}; `generate bundle --fix` fixes {fixable}\n"),
    }
}

/// Says who applies the edits of findings that share a fix. The author needs to see an unsafe edit.
pub(super) fn edit_lines(findings: &[&Finding]) -> Vec<String> {
    match findings.first().and_then(|first| first.fix.safety()) {
        None => Vec::new(),
        Some(Safety::Safe) => vec!["`generate bundle --fix` does this".to_owned()],
        Some(Safety::Unsafe(reason)) => {
            let mut lines = vec![format!(
                "not automatic, since {reason}; if you want it, add this to {SETTINGS_FILE}:"
            )];
            let yaml = as_yaml(findings.iter().flat_map(|it| it.fix.changes()));
            lines.extend(yaml.lines().map(printable));
            lines
        }
    }
}

/// Formats findings that share a fix: the first in full, and each of the others on one line.
fn block<'a>(
    severity: Severity,
    findings: &[&'a Finding],
    length: ListLength,
    sources: &'a Sources,
) -> Group<'a> {
    let first = findings[0];
    let mut elements = Vec::new();
    if let Some(place) = sources.place(first.pos) {
        elements.extend(place_elements(&place, &first.cause));
    }
    let mut printed = HashSet::new();
    elements.extend(new_notes(first, &mut printed, sources));

    let repeats = &findings[1..];
    let listed = length.listed(repeats);
    for repeat in listed {
        let cause = abridged(&repeat.cause, &first.cause);
        elements.push(labelled("also", located(cause, repeat.pos, sources)));
        elements.extend(new_notes(repeat, &mut printed, sources));
    }
    if listed.len() < repeats.len() {
        let more = unlisted(repeats.len() - listed.len());
        elements.push(Level::NOTE.message(more).into());
    }

    if !first.fix.sentence.is_empty() {
        elements.push(Level::HELP.message(printable(&first.fix.sentence)).into());
    }
    if first.fix.edit.is_some() {
        let lines = edit_lines(&findings[..=listed.len()]);
        elements.push(labelled("fix", lines.join("\n")));
    }

    let title = level(severity).primary_title(printable(&first.cause));
    Group::with_title(title.id(first.code.name())).elements(elements)
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    }
}

fn place_elements<'a>(place: &Place, cause: &str) -> Vec<Element<'a>> {
    let mut elements = match place.piped_template() {
        Some(template) => vec![Origin::path(printable(template)).into()],
        None => vec![source_line(place)],
    };

    // The user cannot open piped input at a line, so name the object too.
    if place.is_piped()
        && let Some(object) = object_unless_named(place, cause)
    {
        elements.push(labelled("in", printable(object)));
    }
    if let Some(built) = &place.built {
        elements.push(Level::NOTE.message(ONLY_THE_OBJECT).into());
        elements.extend(output_line("built", built));
    }
    if place.piped_template().is_some() {
        elements.extend(output_line("rendered", place));
    } else if let Some(template) = place.template {
        elements.push(labelled("template", printable(template)));
    }
    elements
}

/// Quotes a line of helm's or kustomize's output, unless it cannot be quoted.
fn output_line<'a>(label: &'static str, place: &Place) -> Option<Element<'a>> {
    let excerpt = place.excerpt.filter(is_quotable)?;
    let mut line = excerpt.before.trim_start().to_owned();
    line.extend(excerpt.after.chars().take(EXCERPT_WIDTH));
    Some(labelled(label, printable(&line)))
}

/// Quotes and underlines the source line, or gives only its number if it cannot be quoted.
fn source_line<'a>(place: &Place) -> Element<'a> {
    let file = printable(place.file);
    let Some(excerpt) = place.excerpt.filter(is_quotable) else {
        let origin = Origin::path(file).line(place.line);
        return origin.char_column(place.column).into();
    };

    let shown = |part: &str| printable(&part.replace('\t', "    "));
    let rest: String = excerpt.after.chars().take(EXCERPT_WIDTH).collect();
    let before = shown(excerpt.before);
    let after = shown(&rest);
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + after.len());
    Snippet::source(before + &after)
        .path(file)
        .line_start(place.line)
        .annotation(mark)
        .into()
}

fn is_quotable(excerpt: &Excerpt) -> bool {
    !excerpt.after.is_empty() && excerpt.before.len() <= EXCERPT_WIDTH
}

/// Formats the notes of `finding` that this block has not printed yet.
fn new_notes<'a>(
    finding: &'a Finding,
    printed: &mut HashSet<&'a Note>,
    sources: &Sources,
) -> Vec<Element<'a>> {
    let mut elements = Vec::new();
    for note in finding.notes.iter().filter(|note| printed.insert(note)) {
        let text = located(&note.text, note.pos, sources);
        elements.push(Level::NOTE.message(text).into());
    }
    elements
}

fn labelled<'a>(label: &'static str, text: String) -> Element<'a> {
    Level::NOTE.with_name(label).message(text).into()
}

/// The place's object as `Kind/name`, unless the text names it already.
pub(super) fn object_unless_named<'a>(place: &Place<'a>, text: &str) -> Option<&'a str> {
    let object = place.object?;
    let (_, name) = object.split_once('/')?;
    if name.is_empty() || text.contains(&format!("`{name}`")) {
        return None;
    }
    Some(object)
}

/// Returns `text`, followed by the location of `pos` in brackets.
pub fn located(text: &str, pos: Pos, sources: &Sources) -> String {
    let Some(place) = sources.place(pos) else {
        return printable(text);
    };

    let mut location = match place.piped_template() {
        Some(template) => template.to_owned(),
        None => format!("{}:{}", place.file, place.line),
    };
    if let Some(object) = object_unless_named(&place, text) {
        location += &format!(", in {object}");
    }
    if !place.is_piped()
        && let Some(template) = place.template
    {
        location += &format!(", from {template}");
    }
    printable(&format!("{text} ({location})"))
}

/// Escapes the characters that could move a terminal's cursor, change colours or reverse text.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if acts_on_terminal(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
