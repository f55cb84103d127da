//! Names objects as `Kind/name` or `Kind/*`, as the `exclude` setting does.

use std::fmt;

use serde::Deserialize;

use super::placeholders::{Fill, fill_fields};
use crate::model::kube::Object;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ObjectPattern {
    kind: String,
    name: String,
}

fill_fields!(ObjectPattern { kind, name });

impl ObjectPattern {
    /// The one name that the entry covers, or `None` for `*`.
    pub fn exact_name(&self) -> Option<&str> {
        Some(self.name.as_str()).filter(|name| *name != "*")
    }

    pub fn covers(&self, object: &Object) -> bool {
        self.kind.eq_ignore_ascii_case(object.kind_name())
            && (self.name == "*" || self.name == object.name())
    }
}

impl TryFrom<String> for ObjectPattern {
    type Error = String;

    fn try_from(text: String) -> Result<ObjectPattern, String> {
        let Some((kind, name)) = text.split_once('/') else {
            return Err(format!("`{text}` is not of the form `Kind/name`"));
        };
        Ok(ObjectPattern {
            kind: kind.to_owned(),
            name: name.to_owned(),
        })
    }
}

impl fmt::Display for ObjectPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}
