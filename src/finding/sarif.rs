//! SARIF 2.1.0, within what GitHub's code scanning accepts.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::machine::{document, sentences};
use super::{Code, Finding, Report, Severity, manual};

/// Code scanning refuses an upload with more.
const RESULT_LIMIT: usize = 25_000;
const DESCRIPTION_LIMIT: usize = 1024;

/// `root` is the folder that file names are given from.
pub fn to_sarif(report: &Report, least: Severity, root: &Path) -> String {
    let shown = report.shown(least);
    // The gravest come last.
    let shown = &shown[shown.len().saturating_sub(RESULT_LIMIT)..];
    let codes: BTreeSet<_> = shown.iter().map(|(_, finding)| finding.code).collect();
    let rules: Value = codes.into_iter().map(rule).collect();
    let result = |(severity, finding): &(Severity, &Finding)| {
        json!({
            "ruleId": finding.code.name(),
            "level": severity.name(),
            "message": { "text": sentences(finding, report).join("\n") },
            "locations": [location(finding, report, root)],
        })
    };
    document(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "bundlesmith", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": shown.iter().map(result).collect::<Value>(),
        }],
    }))
}

fn rule(code: Code) -> Value {
    let entry = manual::entry(code);
    let explanation = manual::explanation(code).replace('\n', " ");
    let first_sentence = explanation
        .split_inclusive(". ")
        .next()
        .unwrap_or_default()
        .trim();
    json!({
        "id": code.name(),
        "shortDescription": { "text": first_sentence },
        "fullDescription": { "text": &entry[..entry.floor_char_boundary(DESCRIPTION_LIMIT)] },
        "help": { "text": entry, "markdown": entry },
    })
}

/// One result without a place fails the whole upload, so a finding about the run goes to the first file that it read.
fn location(finding: &Finding, report: &Report, root: &Path) -> Value {
    let place = report.sources.place(finding.pos);
    let first_file = || report.sources.names().find(|name| !name.starts_with('<'));
    let file = place
        .as_ref()
        .map(|place| place.file)
        .or_else(first_file)
        .unwrap_or("<command line>");
    let line = place.as_ref().map_or(1, |place| place.line);
    let column = place.as_ref().map_or(1, |place| place.column);
    let region = json!({ "startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 1 });
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri(file, root) }, "region": region } })
}

fn uri(file: &str, root: &Path) -> String {
    let path = Path::new(file);
    let path = path
        .strip_prefix(root)
        .or(path.strip_prefix("."))
        .unwrap_or(path);
    if let Ok(absolute) = url::Url::from_file_path(path) {
        return absolute.into();
    }
    let segments = path
        .iter()
        .map(|segment| url::form_urlencoded::byte_serialize(segment.as_encoded_bytes()).collect());
    segments
        .collect::<Vec<String>>()
        .join("/")
        .replace('+', "%20")
}
