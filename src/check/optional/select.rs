//! `--select-optional`: a Kubernetes label selector over the validators' `name` and `suite`.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};

use crate::check::{OPTIONAL, Validator};
use crate::finding::{Finding, list, say};
use crate::model::kube::old_selector::satisfies;
use crate::text::source::Pos;
use crate::text::yaml::map;

/// The validators that any of the selectors selects.
pub fn select(selectors: &[String]) -> Result<Vec<&'static Validator>, Finding> {
    let mut selected = indexmap::IndexMap::new();
    for text in selectors.iter().filter(|text| !text.trim().is_empty()) {
        let selector = parse(text).ok_or_else(|| say::selector_unreadable(Pos::NONE, text))?;
        let matching: Vec<_> = OPTIONAL
            .iter()
            .filter(|it| satisfies(&selector, &map! { "name": it.name, "suite": it.suite }))
            .collect();
        if matching.is_empty() {
            return Err(say::selector_unknown(
                Pos::NONE,
                text,
                list(OPTIONAL.iter().map(|it| it.name)),
            ));
        }
        selected.extend(matching.into_iter().map(|it| (it.name, it)));
    }
    Ok(selected.into_values().collect())
}

/// The table of `--list-optional`.
pub fn describe() -> String {
    let row = |name: &str, suite: &str, about: &str| format!("{name:23}{suite:19}{about}\n");
    let rows = OPTIONAL
        .iter()
        .map(|it| row(it.name, it.suite.unwrap_or("-"), it.about));
    [row("NAME", "SUITE", "DESCRIPTION")]
        .into_iter()
        .chain(rows)
        .collect()
}

fn parse(text: &str) -> Option<LabelSelector> {
    let mut in_set = false;
    let terms = text.split(|c| {
        in_set = c == '(' || (in_set && c != ')');
        c == ',' && !in_set
    });
    Some(LabelSelector {
        match_expressions: Some(terms.map(term).collect::<Option<_>>()?),
        match_labels: None,
    })
}

fn term(text: &str) -> Option<LabelSelectorRequirement> {
    let text = text.trim();
    let (key, operator, values) =
        if let Some((head, set)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
            match head.split_whitespace().collect::<Vec<_>>()[..] {
                [key, "in"] => (key, "In", set),
                [key, "notin"] => (key, "NotIn", set),
                _ => return None,
            }
        } else if let Some((key, value)) = text.split_once("!=") {
            (key, "NotIn", value)
        } else if let Some((key, value)) = text.split_once("==").or(text.split_once('=')) {
            (key, "In", value)
        } else {
            text.strip_prefix('!')
                .map_or((text, "Exists", ""), |key| (key, "DoesNotExist", ""))
        };
    let values = Some(
        values
            .split(',')
            .map(|value| value.trim().to_owned())
            .collect(),
    );
    let key = key.trim();
    crate::model::kube::names::is_key(key).then(|| LabelSelectorRequirement {
        key: key.into(),
        operator: operator.into(),
        values,
    })
}
