//! Implements `--select-optional`, a label selector over each validator's `name` and `suite`.

use indexmap::IndexMap;

use super::Validator;
use crate::check::OPTIONAL;
use crate::finding::{Code, Finding, list};
use crate::model::kube::meta::Labels;
use crate::model::kube::selector::Selector;
use crate::model::kube::selector::text;
use crate::text::source::Pos;
use crate::text::yaml::map;

/// Returns the validators that match at least one of the label selectors.
pub fn select(selectors: &[String]) -> Result<Vec<&'static Validator>, Finding> {
    let mut selected = IndexMap::new();
    for text in selectors.iter().filter(|text| !text.trim().is_empty()) {
        for validator in selected_by(text)? {
            selected.insert(validator.name, validator);
        }
    }
    Ok(selected.into_values().collect())
}

fn selected_by(text: &str) -> Result<Vec<&'static Validator>, Finding> {
    let Some(selector) = text::parse(text) else {
        let cause = format!("`--select-optional {text}` is not a label selector");
        let fix = "write it like `name=olm-v1` or `suite=operatorframework`";
        return Err(Code::Usage.at(Pos::NONE, cause).help(fix));
    };

    let matches = |name: &str, suite: Option<&str>| {
        let labels = map! { "name": name, "suite": suite };
        Selector::of(&selector).matches(Labels::of(&labels))
    };
    let mut selected = Vec::new();
    for validator in OPTIONAL {
        let is_name_irrelevant = matches("any-other", validator.suite);
        let is_withheld = validator.must_be_named() && is_name_irrelevant;
        if matches(validator.name, validator.suite) && !is_withheld {
            selected.push(validator);
        }
    }

    if selected.is_empty() {
        let names = list(OPTIONAL.iter().map(|validator| validator.name));
        let cause = format!("`--select-optional {text}` selects no validator");
        let fix = format!("use `suite=operatorframework`, or `name=` with one of {names}");
        return Err(Code::InvalidSetting.at(Pos::NONE, cause).help(fix));
    }
    Ok(selected)
}

/// Returns the table of validators that `--list-optional` prints.
pub fn describe() -> String {
    let row = |name: &str, suite: &str, about: &str| format!("{name:23}{suite:19}{about}\n");
    let mut table = row("NAME", "SUITE", "DESCRIPTION");
    for validator in OPTIONAL {
        let suite = validator.suite.unwrap_or("-");
        table += &row(validator.name, suite, validator.about);
    }
    table
}
