//! Findings for programs: JSON, and annotations for GitHub Actions.

use serde_json::{Value, json};

use super::fix::{Edit, Operation};
use super::fold::{ListLength, fold};
use super::text::{ONLY_THE_OBJECT, edit_lines, located, object_unless_named};
use super::{Finding, Report, Safety, Severity, printable};
use crate::text::source::{Place, Sources};

/// Returns one JSON document with every finding of at least the severity `least`.
pub fn to_json(report: &Report, least: Severity) -> String {
    let mut findings = Vec::new();
    for (severity, finding) in &fold(report.shown(least), ListLength::Whole) {
        findings.push(json_finding(*severity, finding, &report.sources));
    }
    let mut fields = report.results.clone();
    fields.insert("findings".into(), findings.into());
    fields.insert("errors".into(), report.count(Severity::Error).into());
    fields.insert("warnings".into(), report.count(Severity::Warning).into());
    document(&fields.into())
}

fn json_finding(severity: Severity, finding: &Finding, sources: &Sources) -> Value {
    let place = sources.place(finding.pos);
    let place = place.as_ref();
    json!({
        "code": finding.code.name(),
        "severity": severity.name(),
        "message": finding.cause,
        "fix": finding.fix.sentence,
        "edit": finding.fix.edit.as_deref().map(json_edit),
        "notes": located_notes(finding, sources),
        "file": place.map(|place| place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
        "object": place.and_then(|place| place.object),
        "template": place.and_then(|place| place.template),
    })
}

pub(super) fn json_edit(edit: &Edit) -> Value {
    let mut changes = Vec::new();
    for change in &edit.changes {
        let operation = match change.operation {
            Operation::Set => "set",
            Operation::Append => "append",
            Operation::Insert => "insert",
        };
        changes.push(json!({ "key": change.key, "operation": operation, "value": change.value }));
    }
    let risk = match edit.safety {
        Safety::Safe => None,
        Safety::Unsafe(reason) => Some(reason),
    };
    json!({ "safe": risk.is_none(), "risk": risk, "changes": changes })
}

/// Returns the findings as workflow commands, which GitHub Actions shows as annotations.
pub fn to_github(report: &Report, least: Severity) -> String {
    let mut commands = String::new();
    for (severity, finding) in &report.folded(least) {
        commands += &github_command(*severity, finding, &report.sources);
    }
    commands
}

fn github_command(severity: Severity, finding: &Finding, sources: &Sources) -> String {
    let command = match severity {
        Severity::Note => "notice",
        Severity::Warning | Severity::Error => severity.name(),
    };
    let place = match sources.place(finding.pos) {
        Some(place) => github_place(&place),
        None => String::new(),
    };
    let lines: Vec<_> = sentences(finding, sources)
        .iter()
        .map(|sentence| github_escaped(sentence))
        .collect();
    let message = lines.join("%0A");
    format!("::{command} {place}title={}::{message}\n", finding.code)
}

fn github_place(place: &Place) -> String {
    if let Some(template) = place.piped_template() {
        return format!("file={},", github_file(template));
    }
    let file = github_file(place.file);
    format!("file={file},line={},col={},", place.line, place.column)
}

fn github_file(name: &str) -> String {
    let file = github_escaped(name.trim_start_matches("./"));
    file.replace(':', "%3A").replace(',', "%2C")
}

fn github_escaped(text: &str) -> String {
    printable(text).replace('%', "%25")
}

/// Returns the findings in the format of operator-sdk's `-o json-alpha1`.
pub fn to_sdk_json(report: &Report) -> String {
    let mut outputs = Vec::new();
    for (severity, finding) in report.folded(Severity::Warning) {
        let mut parts = vec![located(&finding.cause, finding.pos, &report.sources)];
        parts.extend(located_notes(&finding, &report.sources));
        parts.push(finding.fix.sentence);
        let message = format!("[{}] {}", finding.code, parts.join("; "));
        outputs.push(json!({ "type": severity.name(), "message": message }));
    }
    let passed = report.count(Severity::Error) == 0;
    document(&json!({ "passed": passed, "outputs": outputs }))
}

fn located_notes(finding: &Finding, sources: &Sources) -> Vec<String> {
    let mut notes = Vec::new();
    let place = sources.place(finding.pos);
    if place.is_some_and(|place| place.built.is_some()) {
        notes.push(ONLY_THE_OBJECT.to_owned());
    }
    for note in &finding.notes {
        notes.push(located(&note.text, note.pos, sources));
    }
    notes
}

/// Returns a finding's cause, notes and fix, as one line each.
pub(super) fn sentences(finding: &Finding, sources: &Sources) -> Vec<String> {
    let mut sentences = vec![finding.cause.clone()];
    if let Some(place) = sources.place(finding.pos)
        && place.piped_template().is_some()
        && let Some(object) = object_unless_named(&place, &finding.cause)
    {
        sentences.push(format!("in: {object}"));
    }
    for note in located_notes(finding, sources) {
        sentences.push(format!("note: {note}"));
    }
    if !finding.fix.sentence.is_empty() {
        sentences.push(format!("help: {}", finding.fix.sentence));
    }
    if let [first, yaml @ ..] = &edit_lines(&[finding])[..] {
        sentences.push(format!("fix: {first}"));
        sentences.extend_from_slice(yaml);
    }
    sentences
}

pub(super) fn document(value: &Value) -> String {
    format!("{value:#}\n")
}
