//! SARIF 2.1.0, within what GitHub's code scanning accepts.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::machine::{document, sentences};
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
        results.push(json!({
            "ruleId": finding.code.name(),
            "level": severity.name(),
            "message": { "text": sentences(finding, &report.sources).join("\n") },
            "locations": [location(finding, &report.sources, root)],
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
