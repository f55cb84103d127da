//! Findings for programs.

use serde_json::{Value, json};

use super::text::located;
use super::{Finding, Report, Severity, printable};

/// One document with every finding.
pub fn to_json(report: &Report, least: Severity) -> String {
    let finding = |(severity, finding): (Severity, &Finding)| {
        let place = report.sources.place(finding.pos);
        let place = place.as_ref();
        json!({
            "code": finding.code.name(),
            "severity": severity.name(),
            "message": finding.cause,
            "fix": finding.fix,
            "notes": notes(finding, report),
            "file": place.map(|place| place.file),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
            "object": place.and_then(|place| place.object),
            "template": place.and_then(|place| place.template),
        })
    };
    document(&json!({
        "findings": report.shown(least).into_iter().map(finding).collect::<Value>(),
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
    }))
}

/// Workflow commands, which GitHub Actions shows beside the lines.
pub fn to_github(report: &Report, least: Severity) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let line = |(severity, finding): (Severity, &Finding)| {
        let place = report.sources.place(finding.pos).map(|place| {
            let file = data(place.file.trim_start_matches("./"))
                .replace(':', "%3A")
                .replace(',', "%2C");
            format!("file={file},line={},col={},", place.line, place.column)
        });
        let command = if severity == Severity::Note {
            "notice"
        } else {
            severity.name()
        };
        let message: Vec<_> = sentences(finding, report)
            .iter()
            .map(|sentence| data(sentence))
            .collect();
        format!(
            "::{command} {}title={}::{}\n",
            place.unwrap_or_default(),
            finding.code,
            message.join("%0A")
        )
    };
    report.shown(least).into_iter().map(line).collect()
}

/// operator-sdk's `-o json-alpha1`.
pub fn to_sdk_json(report: &Report) -> String {
    let output = |(severity, finding): (Severity, &Finding)| {
        let message = format!(
            "[{}] {}; {}",
            finding.code,
            located(&finding.cause, finding.pos, &report.sources),
            finding.fix
        );
        json!({ "type": severity.name(), "message": message })
    };
    let outputs: Value = report
        .shown(Severity::Warning)
        .into_iter()
        .map(output)
        .collect();
    document(&json!({ "passed": report.count(Severity::Error) == 0, "outputs": outputs }))
}

fn notes(finding: &Finding, report: &Report) -> Vec<String> {
    finding
        .notes
        .iter()
        .map(|note| located(&note.text, note.pos, &report.sources))
        .collect()
}

pub(super) fn sentences(finding: &Finding, report: &Report) -> Vec<String> {
    let notes = notes(finding, report)
        .into_iter()
        .map(|note| format!("note: {note}"));
    let help = (!finding.fix.is_empty()).then(|| format!("help: {}", finding.fix));
    [finding.cause.clone()]
        .into_iter()
        .chain(notes)
        .chain(help)
        .collect()
}

pub(super) fn document(value: &Value) -> String {
    format!("{value:#}\n")
}
