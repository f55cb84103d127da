//! Describes one change to a field of a CRD's schema.

use std::fmt;

use super::Rule;
use crate::model::kube::crd::schema::Schema;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FieldChange {
    pub rule: Rule,
    pub path: String,
    /// The description of the change, printed after the field's path, such as "is removed".
    text: String,
}

impl FieldChange {
    pub fn new(rule: Rule, path: &str, text: impl Into<String>) -> FieldChange {
        FieldChange {
            rule,
            path: path.to_owned(),
            text: text.into(),
        }
    }

    pub fn removal(path: &str) -> FieldChange {
        FieldChange::new(Rule::FieldRemoved, path, "is removed")
    }

    pub fn requirement(parent: &str, name: &str) -> FieldChange {
        let path = format!("{parent}.{name}");
        FieldChange::new(Rule::FieldRequired, &path, "is now required")
    }
}

impl fmt::Display for FieldChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            write!(f, "the resource {}", self.text)
        } else {
            write!(f, "`{}` {}", self.path.trim_start_matches('.'), self.text)
        }
    }
}

pub fn retyping(old: Schema, new: Schema, path: &str) -> Option<FieldChange> {
    if type_of(old) == type_of(new) {
        return None;
    }
    let text = format!("changes from {} to {}", type_of(old), type_of(new));
    Some(FieldChange::new(Rule::FieldRetyped, path, text))
}

pub fn type_of(schema: Schema<'_>) -> &str {
    if schema.int_or_string().is_true() {
        "integer-or-string"
    } else {
        schema.type_name().get().unwrap_or("any type")
    }
}
