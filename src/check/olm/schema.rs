//! Checks the CSV against OLM's schema, except for field types, which are checked on loading.

use std::fmt::Display;

use crate::check::{Rule, repeats};
use crate::finding::{Code, Finding, list};
use crate::model::kube::fields::{Field, Shape};
use crate::model::olm::bundle::Bundle;
use crate::text::source::{Placed, Pos};
use crate::text::yaml::Node;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_fields),
    Rule::seen_by_sdk(check_display_name),
    Rule::seen_at_install(check_strategy),
    Rule::seen_at_install(check_api_version),
];

const API_VERSION: &str = "operators.coreos.com/v1alpha1";

/// Checks the CSV's spec for the required fields and unique list keys that `fields.txt` declares.
fn check_fields(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let spec = bundle.csv().spec();
    let shape = Shape::named("olm.ClusterServiceVersionSpec");
    check_tree(spec.node(), &shape, spec.pos(), findings);
}

fn check_tree(node: &Node, shape: &Shape, near: Pos, findings: &mut Vec<Finding>) {
    let pos = node.pos.or(near);
    match shape {
        Shape::List(inner) => {
            for item in node.items() {
                check_tree(item, inner, pos, findings);
            }
        }
        Shape::Struct(id) if node.is_map() => {
            for field in &id.get().fields {
                let child = &node[field.name];
                if field.required && child.is_null() {
                    let owner = format!("this {}", id.get().short_name());
                    findings.push(missing_field(pos, &owner, field.name));
                }
                check_unique(child, field, pos, findings);
                check_tree(child, &field.shape, pos, findings);
            }
        }
        _ => {}
    }
}

fn check_unique(node: &Node, field: &Field, near: Pos, findings: &mut Vec<Finding>) {
    let Some(keys) = field.unique else {
        return;
    };
    for item in repeats(node.items(), |item| unique_key_values(item, keys)) {
        let cause = format!(
            "`{}` lists {} twice, which OLM's schema refuses",
            field.name,
            list(unique_key_values(item, keys))
        );
        let fix = "remove one of them";
        findings.push(Code::CsvInvalid.at(item.pos.or(near), cause).help(fix));
    }
}

/// Returns a list item's values for the comma-separated field names in `keys`.
fn unique_key_values(item: &Node, keys: &str) -> Vec<String> {
    let value_of = |key: &str| match item[key].as_str() {
        Some(text) => text.to_owned(),
        None if key == "protocol" => "TCP".to_owned(),
        None => item[key].to_json(),
    };
    keys.split(',').map(value_of).collect()
}

fn check_display_name(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let name = bundle.csv().display_name();
    if name.is_empty() {
        findings.push(missing_field(name, "the CSV", "spec.displayName"));
    }
}

fn check_strategy(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let strategy = bundle.csv().strategy();
    if strategy.is_empty() {
        findings.push(missing_field(strategy, "the CSV", "spec.install.strategy"));
    } else if strategy != "deployment" {
        findings.push(refused_value(
            strategy,
            "strategy",
            strategy,
            "`deployment`",
        ));
    }
}

fn check_api_version(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let api = bundle.csv().object().header().api_version();
    if api != API_VERSION {
        let cause = format!("the CSV says `{api}`, which OLM ignores but no cluster serves");
        let fix = format!("write `{API_VERSION}`");
        findings.push(Code::CsvAdvice.at(api, cause).help(fix));
    }
}

pub fn missing_field(place: impl Placed, owner: &str, field: &str) -> Finding {
    let cause = format!("{owner} has no `{field}`, which is required");
    let fix = format!("add `{field}`");
    Code::CsvInvalid.at(place, cause).help(fix)
}

pub fn refused_value(
    place: impl Placed,
    field: &str,
    value: impl Display,
    wanted: &str,
) -> Finding {
    Code::CsvInvalid
        .at(place, format!("`{field}` cannot be `{value}`"))
        .help(format!("make it {wanted}"))
}
