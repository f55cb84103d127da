//! Runs checks, such as yamllint's, that work on the raw text of a bundle's YAML files.

use crate::finding::{Code, ENOUGH, Finding};
use crate::model::olm::bundle::Bundle;
use crate::text::source::{Pos, Sources, decode};

/// A check on a file's text. It returns each finding with its byte offset in that text.
pub type TextRule = fn(&str) -> Vec<(usize, Finding)>;

/// Applies a rule to each YAML file whose path within the bundle starts with `prefix`.
pub fn check_each(
    bundle: &Bundle,
    prefix: &str,
    rule: TextRule,
    sources: &mut Sources,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (path, content) in &bundle.files {
        let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
        if is_yaml && path.starts_with(prefix) {
            let shown = format!("{}/{path}", bundle.origin);
            findings.extend(check_one(&shown, content, rule, sources));
        }
    }
    findings
}

fn check_one(shown: &str, content: &[u8], rule: TextRule, sources: &mut Sources) -> Vec<Finding> {
    let Ok(text) = decode(content, content.len()) else {
        return vec![undecodable(sources.mention(shown))];
    };
    let found = rule(&text);
    if found.is_empty() {
        return Vec::new();
    }

    let start = sources.add(shown, text).unwrap_or_default();
    let placed = |(offset, finding): (usize, Finding)| Finding {
        pos: start + offset,
        ..finding
    };
    found.into_iter().take(ENOUGH).map(placed).collect()
}

fn undecodable(place: Pos) -> Finding {
    let cause = "the file is not in UTF-8, so the hub's pipeline cannot read it";
    Code::PipelineRefuses
        .at(place, cause)
        .help("save it as UTF-8")
}
