//! An entry of the `exclude` setting: `Kind/name` or `Kind/*`.

use std::fmt;

use serde::Deserialize;

use super::placeholders::{Fill, fill_fields};
use crate::model::kube::Object;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Exclusion {
    kind: String,
    name: String,
}

fill_fields!(Exclusion { kind, name });

impl Exclusion {
    pub fn covers(&self, object: &Object) -> bool {
        self.kind.eq_ignore_ascii_case(object.kind_name())
            && (self.name == "*" || self.name == object.name())
    }
}

impl TryFrom<String> for Exclusion {
    type Error = String;

    fn try_from(text: String) -> Result<Exclusion, String> {
        let Some((kind, name)) = text.split_once('/') else {
            return Err(format!("`{text}` is not of the form `Kind/name`"));
        };
        Ok(Exclusion {
            kind: kind.to_owned(),
            name: name.to_owned(),
        })
    }
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}
