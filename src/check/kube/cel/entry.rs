//! Checks the fields of an `x-kubernetes-validations` entry, such as `message` and `fieldPath`.

use super::fault::Fault;
use crate::finding::list;
use crate::model::kube::crd::schema::{CelRule, Schema};
use crate::model::view::Text;
use crate::text::source::Pos;

const REASONS: [&str; 4] = [
    "FieldValueInvalid",
    "FieldValueForbidden",
    "FieldValueRequired",
    "FieldValueDuplicate",
];

pub struct EntryFault {
    pub pos: Pos,
    pub fault: Fault,
}

pub fn faults(entry: CelRule, schema: Schema) -> Vec<EntryFault> {
    let mut faults = Vec::new();
    let mut refuse = |field: Text, cause: &str, fix: &str| {
        let fault = Fault::new(cause, fix);
        faults.push(EntryFault {
            pos: field.pos(),
            fault,
        });
    };

    let rule = entry.rule();
    let message = entry.message();
    if rule.or_empty().trim().is_empty() {
        refuse(rule, "is empty", "write an expression under `rule`");
    } else if is_blank(message) {
        refuse(message, "has a blank `message`", "fill it in, or remove it");
    } else if has_several_lines(message) {
        let fix = "keep it to one";
        refuse(message, "has a `message` of several lines", fix);
    } else if has_several_lines(rule) && message.is_empty() {
        let fix = "add a `message`, or put the rule on one line";
        refuse(rule, "has several lines and no `message`", fix);
    }

    let expression = entry.message_expression();
    if is_blank(expression) {
        let cause = "has a blank `messageExpression`";
        refuse(expression, cause, "fill it in, or remove it");
    }

    let reason = entry.reason();
    if reason.get().is_some_and(|it| !REASONS.contains(&it)) {
        let cause = format!("has the unknown `reason` `{reason}`");
        refuse(reason, &cause, &format!("use one of {}", list(REASONS)));
    }

    let path = entry.field_path();
    if !leads_to_field(path.or_empty(), schema) {
        let cause = format!("has the `fieldPath` `{path}`, which leads to no field");
        let fix = "start from the rule's own field, as in `.a.b` or `['a.b']`, with no list index";
        refuse(path, &cause, fix);
    }
    faults
}

fn is_blank(text: Text) -> bool {
    text.non_empty().is_some_and(|it| it.trim().is_empty())
}

fn has_several_lines(text: Text) -> bool {
    text.or_empty().trim().contains(['\n', '\r'])
}

fn leads_to_field(path: &str, mut schema: Schema) -> bool {
    let mut rest = path;
    while !rest.is_empty() {
        let Some(name) = take_name(&mut rest) else {
            return false;
        };
        schema = match schema.properties().is_empty() {
            true => schema.additional_properties(),
            false => schema.properties().at(&name),
        };
        if !schema.is_set() {
            return false;
        }
    }
    !path.contains(['\n', '\r'])
}

/// Removes a leading `.name` or `['name']` from `rest`, and returns the name.
fn take_name(rest: &mut &str) -> Option<String> {
    if let Some(after) = rest.strip_prefix('.') {
        // The API server accepts a delimiter (`.`, `[` or `]`) as a one-character name.
        let end = after
            .find(['.', '[', ']'])
            .map_or(after.len(), |end| end.max(1));
        let (name, tail) = after.split_at(end);
        *rest = tail;
        return (!name.is_empty()).then(|| name.to_owned());
    }

    let mut characters = rest.strip_prefix("['")?.chars();
    let mut name = String::new();
    loop {
        match characters.next()? {
            '\'' => break,
            '\\' => name.push(unescape(characters.next()?)?),
            other => name.push(other),
        }
    }
    *rest = characters.as_str().strip_prefix(']')?;
    Some(name)
}

fn unescape(letter: char) -> Option<char> {
    let index = "abfnrtv'\\".find(letter)?;
    "\x07\x08\x0c\n\r\t\x0b'\\".chars().nth(index)
}
