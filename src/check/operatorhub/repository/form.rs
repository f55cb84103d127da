//! Validates an OperatorHub config file, such as `ci.yaml`, against its schema (a `Form`).

use crate::check::repeats;
use crate::finding::{Code, Finding, choices, list, nearest};
use crate::model::operatorhub::form::{Form, Key};
use crate::model::view::Flag;
use crate::text::yaml::Node;

/// Validates `value` against the schema `form`. Messages call it `name`: a file name or a key.
pub fn check(value: &Node, name: &str, form: &Form, findings: &mut Vec<Finding>) {
    match form {
        Form::Text if value.as_str().is_some() => {}
        Form::Flag if Flag::of(value).get().is_some() => {}
        Form::OneOf(known) if known.contains(&value.str()) => {}
        Form::List(item) if value.is_seq() => check_items(value, name, item, findings),
        Form::Filled(item) | Form::Set(item) if value.is_seq() => {
            check_items(value, name, item, findings);
            if value.is_empty() {
                findings.push(empty_list(value, name));
            }
            if matches!(form, Form::Set(_)) {
                let repeated = repeats(value.items(), |it| it.to_json());
                findings.extend(repeated.map(|it| repeated_item(it, name)));
            }
        }
        Form::Open(keys) if value.is_map() => check_keys(value, name, keys, findings),
        Form::Closed(keys) if value.is_map() => {
            check_keys(value, name, keys, findings);
            check_no_other_keys(value, name, keys, findings);
        }
        _ => findings.push(wrong_form(value, name, form)),
    }
}

fn check_items(items: &Node, name: &str, form: &Form, findings: &mut Vec<Finding>) {
    for item in items.items() {
        check(item, &format!("{name}[]"), form, findings);
    }
}

fn check_keys(map: &Node, name: &str, keys: &[Key], findings: &mut Vec<Finding>) {
    for key in keys {
        match map.get(key.name) {
            Some(value) => check(value, key.name, &key.form, findings),
            None if key.is_required => {
                let cause = format!("`{name}` has no `{}`", key.name);
                let fix = format!("add it, as {}", describe(&key.form));
                findings.push(Code::PipelineRefuses.at(map, cause).help(fix));
            }
            None => {}
        }
    }
}

fn check_no_other_keys(map: &Node, name: &str, keys: &[Key], findings: &mut Vec<Finding>) {
    let known: Vec<_> = keys.iter().map(|key| key.name).collect();
    for (key, value) in map.entries().filter(|(key, _)| !known.contains(key)) {
        let cause = format!("`{key}` is not a key of `{name}`");
        let fix = match nearest(key, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("remove it; the keys here are {}", list(&known)),
        };
        findings.push(Code::PipelineRefuses.at(value, cause).help(fix));
    }
}

fn describe(form: &Form) -> String {
    match form {
        Form::Text => "a string".to_owned(),
        Form::Flag => choices([true, false]),
        Form::OneOf(known) => choices(*known),
        Form::List(_) | Form::Filled(_) | Form::Set(_) => "a list".to_owned(),
        Form::Open(_) | Form::Closed(_) => "a map".to_owned(),
    }
}

fn wrong_form(value: &Node, name: &str, form: &Form) -> Finding {
    let found = match value.as_str() {
        Some(text) => format!("`{text}`"),
        None if value.is_null() => "empty".to_owned(),
        None => value.type_name().to_owned(),
    };
    let wanted = describe(form);
    Code::PipelineRefuses
        .at(value, format!("`{name}` is {found}, and must be {wanted}"))
        .help(format!("write it as {wanted}"))
}

fn empty_list(value: &Node, name: &str) -> Finding {
    Code::PipelineRefuses
        .at(value, format!("`{name}` is an empty list"))
        .help("add an item, or remove the key if it is optional")
}

fn repeated_item(item: &Node, name: &str) -> Finding {
    Code::PipelineRefuses
        .at(item, format!("`{name}` has this item twice"))
        .help("remove one of them")
}
