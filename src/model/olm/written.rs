//! Inspects the raw text of an existing bundle's files, before `generate bundle` overwrites them.

use super::dockerfile::TEMPLATE;
use super::metadata::{BUILDER_ANNOTATION, BUILDER_LABEL};
use crate::text::source::Pos;
use crate::text::yaml::{self, Node, map};

/// The first line of a `dependencies.yaml` that bundlesmith wrote, and so may replace or remove.
pub const OUR_DEPENDENCIES: &str = "# Written from bundlesmith.yaml.";

/// The destinations of the `COPY` instructions in a generated `bundle.Dockerfile`.
const COPY_TARGETS: [&str; 3] = ["/manifests/", "/metadata/", "/tests/scorecard/"];

/// How the line of the `createdAt` annotation starts in a generated CSV.
const CREATED_AT_LINE: &str = "    createdAt:";

pub fn dependencies_file(entries: Vec<Node>) -> String {
    let document = map! { "dependencies": entries };
    format!("{OUR_DEPENDENCIES}\n{}", yaml::write(&document))
}

/// Extracts the `createdAt` annotation from the text of a generated CSV, parsing only that line.
pub fn created_at(csv: &str) -> Option<String> {
    let mut lines = csv.lines();
    let line = lines.find(|line| line.starts_with(CREATED_AT_LINE))?;
    let parsed = yaml::parse(line, Pos::NONE).ok()?;
    let time = parsed.documents.first()?["createdAt"].as_str()?;
    Some(time.to_owned())
}

/// Removes the line of the `createdAt` annotation from the text of a generated CSV.
pub fn without_created_at(csv: &str) -> String {
    let lines = csv.split_inclusive('\n');
    lines
        .filter(|line| !line.starts_with(CREATED_AT_LINE))
        .collect()
}

/// Whether `text` is a Dockerfile for a bundle image, either generated or hand-written.
pub fn is_bundle_dockerfile(text: &str) -> bool {
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|it| !it.starts_with('#'));
    lines.any(|line| line.to_ascii_uppercase().starts_with("FROM "))
        && lines.any(|line| line.contains("operators.operatorframework.io.bundle.mediatype"))
}

/// Removes the line that names the generating tool from a CSV, `annotations.yaml` or Dockerfile.
pub fn without_builder(text: &str) -> String {
    let starts = [
        format!("    {BUILDER_ANNOTATION}: "),
        format!("  {BUILDER_LABEL}: "),
        format!("LABEL {BUILDER_LABEL}="),
    ];
    text.split_inclusive('\n')
        .filter(|line| !starts.iter().any(|start| line.starts_with(start)))
        .collect()
}

/// The keys that an `annotations.yaml` sets.
pub fn annotation_keys(text: &str) -> Vec<String> {
    let Ok(parsed) = yaml::parse(text, Pos::NONE) else {
        return Vec::new();
    };

    let mut keys = Vec::new();
    for document in &parsed.documents {
        for (key, _) in document["annotations"].entries() {
            keys.push(key.to_owned());
        }
    }
    keys
}

/// The first key of each `LABEL` line of a Dockerfile.
pub fn dockerfile_keys(text: &str) -> Vec<String> {
    let labels = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("LABEL "));
    let keys = labels.map(|label| label.split_once('=').map_or(label, |(key, _)| key));
    keys.map(|key| key.trim_matches([' ', '"']).to_owned())
        .collect()
}

/// Whether every line of the Dockerfile `text` also appears in `other`, ignoring label values.
pub fn has_only_lines_of(text: &str, other: &str) -> bool {
    let known: Vec<_> = other.lines().map(without_label_value).collect();
    text.lines()
        .all(|line| known.contains(&without_label_value(line)))
}

/// Strips the value from a `LABEL` line, unless it has a `$` variable or a space (a second label).
fn without_label_value(line: &str) -> &str {
    match line.split_once('=') {
        Some((label, value)) if label.starts_with("LABEL ") && !value.contains(['$', ' ']) => label,
        _ => line,
    }
}

/// Finds the first instruction, `LABEL`s aside, that neither bundlesmith nor operator-sdk writes.
pub fn handwritten_line(text: &str) -> Option<&str> {
    let is_generated = |line: &str| {
        let copies_bundle = line.starts_with("COPY ")
            && !line.starts_with("COPY --")
            && COPY_TARGETS.iter().any(|target| line.contains(target));
        copies_bundle || line.starts_with("LABEL ") || TEMPLATE.lines().any(|own| own == line)
    };
    // Ignore comment lines: older scaffolds generated different ones, and losing them is harmless.
    let mut lines = text.lines().map(str::trim);
    lines.find(|line| !line.starts_with('#') && !is_generated(line))
}
