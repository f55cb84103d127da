//! SARIF 2.1.0, within what GitHub's code scanning accepts.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::fix::{Heading, SETTINGS_FILE, with_changes};
use super::machine::{document, json_edit, sentences};
use super::{Code, Finding, Report, Severity, manual};
use crate::text::source::Sources;

/// Code scanning refuses an upload with more results than this.
const RESULT_LIMIT: usize = 25_000;
const DESCRIPTION_LIMIT: usize = 1024;

/// Returns the findings as a SARIF document, with file names relative to the folder `root`.
pub fn to_sarif(report: &Report, least: Severity, root: &Path) -> String {
    let shown = report.folded(least);

    let mut codes = BTreeSet::new();
    let mut results = Vec::new();
    for (severity, finding) in shown.iter().take(RESULT_LIMIT) {
        codes.insert(finding.code);
        let fixes = Vec::from_iter(settings_fix(finding, report, root));
        results.push(json!({
            "ruleId": finding.code.name(),
            "level": severity.name(),
            "message": { "text": sentences(finding, &report.sources).join("\n") },
            "locations": [location(finding, &report.sources, root)],
            "fixes": fixes,
            "properties": { "edit": finding.fix.edit.as_deref().map(json_edit) },
        }));
    }

    let rules: Vec<_> = codes.into_iter().map(rule).collect();
    let driver = json!({
        "name": "bundlesmith",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules,
    });
    document(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    }))
}

/// Returns a safe fix as a replacement of lines in the settings file. Viewers apply such a fix with
/// one click, so there is none where we cannot tell which variant's settings it belongs in.
fn settings_fix(finding: &Finding, report: &Report, root: &Path) -> Option<Value> {
    if !finding.fix.is_safe() || report.has_variants() {
        return None;
    }
    let (file, old) = match report.settings_file {
        Some(start) => (
            report.sources.place(start)?.file,
            report.sources.text_from(start),
        ),
        None => (SETTINGS_FILE, ""),
    };
    let heading = Heading {
        variant: None,
        code: Some(finding.code),
    };
    let new = with_changes(old, heading, finding.fix.changes())?;
    Some(json!({
        "description": { "text": finding.fix.sentence },
        "artifactChanges": [{
            "artifactLocation": { "uri": uri(file, root) },
            "replacements": [replacement(old, &new)],
        }],
    }))
}

/// Returns the one replacement of whole lines that turns `old` into `new`.
fn replacement(old: &str, new: &str) -> Value {
    let old: Vec<_> = old.split_inclusive('\n').collect();
    let new: Vec<_> = new.split_inclusive('\n').collect();
    let is_same = |(old, new): &(&&str, &&str)| old == new;
    let before = old.iter().zip(&new).take_while(is_same).count();
    let from_end = old[before..].iter().rev().zip(new[before..].iter().rev());
    let after = from_end.take_while(is_same).count();

    // The region ends at the start of the next line, or else at the end of an unfinished last line.
    let deleted = &old[before..old.len() - after];
    let (end_line, end_column) = match deleted.last() {
        Some(last) if !last.ends_with('\n') => (old.len(), last.chars().count() + 1),
        _ => (before + deleted.len() + 1, 1),
    };
    json!({
        "deletedRegion": {
            "startLine": before + 1,
            "startColumn": 1,
            "endLine": end_line,
            "endColumn": end_column,
        },
        "insertedContent": { "text": new[before..new.len() - after].concat() },
    })
}

fn rule(code: Code) -> Value {
    let entry = manual::entry(code);
    let description = &entry[..entry.floor_char_boundary(DESCRIPTION_LIMIT)];
    let explanation = manual::explanation(code).replace('\n', " ");
    json!({
        "id": code.name(),
        "shortDescription": { "text": first_sentence(&explanation) },
        "fullDescription": { "text": description },
        "help": { "text": entry, "markdown": entry },
    })
}

fn first_sentence(text: &str) -> &str {
    match text.find(". ") {
        Some(stop) => &text[..=stop],
        None => text,
    }
}

fn location(finding: &Finding, sources: &Sources, root: &Path) -> Value {
    if let Some(place) = sources.place(finding.pos) {
        if let Some(template) = place.piped_template() {
            let artifact = json!({ "uri": uri(template, root) });
            return json!({ "physicalLocation": { "artifactLocation": artifact } });
        }
        return physical_location(&uri(place.file, root), place.line, place.column);
    }

    // One result without a location fails the whole upload, so a finding that has no position
    // points at the first file that was read.
    let first_file = sources.names().find(|name| !name.starts_with('<'));
    let file = first_file.unwrap_or("<command line>");
    physical_location(&uri(file, root), 1, 1)
}

fn physical_location(uri: &str, line: usize, column: usize) -> Value {
    json!({
        "physicalLocation": {
            "artifactLocation": { "uri": uri },
            "region": {
                "startLine": line,
                "startColumn": column,
                "endLine": line,
                "endColumn": column + 1,
            },
        },
    })
}

fn uri(file: &str, root: &Path) -> String {
    let path = Path::new(file);
    let relative = path.strip_prefix(root).or(path.strip_prefix("."));
    let path = relative.unwrap_or(path);
    if let Ok(absolute) = url::Url::from_file_path(path) {
        return absolute.into();
    }

    let mut segments: Vec<String> = Vec::new();
    for segment in path {
        let encoded = url::form_urlencoded::byte_serialize(segment.as_encoded_bytes());
        segments.push(encoded.collect());
    }
    segments.join("/").replace('+', "%20")
}
