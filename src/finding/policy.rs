//! The user's `--allow` and `--deny`.

use std::str::FromStr;

use serde::Deserialize;

use super::exemption::Exemption;
use super::{Code, Severity};
use crate::text::source::Pos;

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub allow: Vec<Allowed>,
    pub deny: Vec<Denied>,
}

/// An entry of `--allow`: a code that is not fatal, for all objects or for one.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Allowed {
    Code(Code),
    Object(Exemption),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Denied {
    Warnings,
    Code(Code),
}

impl Policy {
    /// Adds the entries of the settings file, except those that contradict this policy.
    pub fn fall_back_on(&mut self, mut file: Policy) {
        file.deny.retain(|denied| match *denied {
            Denied::Code(code) => !self.allows(code),
            Denied::Warnings => true,
        });
        file.allow.retain(|allowed| match allowed {
            Allowed::Object(exemption) => !self.deny.contains(&Denied::Code(exemption.code)),
            Allowed::Code(_) => true,
        });
        self.allow.extend(file.allow);
        self.deny.extend(file.deny);
    }

    pub(super) fn allows(&self, code: Code) -> bool {
        self.allow.contains(&Allowed::Code(code))
    }

    pub(super) fn exemptions(&self) -> impl Iterator<Item = &Exemption> {
        self.allow.iter().filter_map(|allowed| match allowed {
            Allowed::Object(exemption) => Some(exemption),
            Allowed::Code(_) => None,
        })
    }

    /// Applies `--allow` and `--deny` to a code's usual severity.
    pub(super) fn adjust(&self, code: Code, usual: Severity) -> Severity {
        if self.deny.contains(&Denied::Code(code)) {
            Severity::Error
        } else if self.allows(code) {
            Severity::Note
        } else if usual == Severity::Warning && self.deny.contains(&Denied::Warnings) {
            Severity::Error
        } else {
            usual
        }
    }
}

impl Allowed {
    /// Records the entry's position in the settings file.
    pub fn placed(self, pos: Pos) -> Allowed {
        match self {
            Allowed::Object(exemption) => Allowed::Object(Exemption { pos, ..exemption }),
            Allowed::Code(_) => self,
        }
    }
}

impl FromStr for Allowed {
    type Err = String;

    fn from_str(text: &str) -> Result<Allowed, String> {
        let (name, object) = match text.split_once(':') {
            Some((name, object)) => (name, Some(object)),
            None => (text, None),
        };
        let code: Code = name.parse()?;
        if !code.class().can_be_allowed() {
            return Err(format!(
                "`{code}` cannot be allowed: the command cannot continue after it"
            ));
        }
        match object {
            Some(object) => Exemption::parse(code, object).map(Allowed::Object),
            None => Ok(Allowed::Code(code)),
        }
    }
}

impl FromStr for Denied {
    type Err = String;

    fn from_str(name: &str) -> Result<Denied, String> {
        if name == "warnings" {
            Ok(Denied::Warnings)
        } else {
            name.parse().map(Denied::Code)
        }
    }
}

impl TryFrom<String> for Allowed {
    type Error = String;

    fn try_from(name: String) -> Result<Allowed, String> {
        name.parse()
    }
}

impl TryFrom<String> for Denied {
    type Error = String;

    fn try_from(name: String) -> Result<Denied, String> {
        name.parse()
    }
}
