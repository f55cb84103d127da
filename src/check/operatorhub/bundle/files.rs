//! Rules about a file's text, and not about what it means.

use crate::finding::{Code, ENOUGH, Finding};
use crate::model::olm::bundle::Bundle;
use crate::text::source::{Pos, Sources, decode};

/// Gives each finding with its offset in the text, since that has no position yet.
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
    let cause = "the file is not in UTF-8, so OperatorHub's pipeline cannot read it";
    Code::PipelineRefuses
        .at(place, cause)
        .help("save it as UTF-8")
}
