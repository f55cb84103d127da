//! The user's `--allow` and `--deny`.

use std::str::FromStr;

use serde::Deserialize;

use super::{Code, Severity};

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub allow: Vec<Allowed>,
    pub deny: Vec<Denied>,
}

/// A code after which a run can go on.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Allowed(Code);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Denied {
    Warnings,
    Code(Code),
}

impl Policy {
    /// Adds a file's policy for the codes that this one leaves open.
    pub fn fall_back_on(&mut self, mut file: Policy) {
        file.deny.retain(|denied| match *denied {
            Denied::Code(code) => !self.allows(code),
            Denied::Warnings => true,
        });
        self.allow.extend(file.allow);
        self.deny.extend(file.deny);
    }

    pub(super) fn allows(&self, code: Code) -> bool {
        self.allow.contains(&Allowed(code))
    }

    /// What the user makes of a code's usual severity.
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

impl FromStr for Allowed {
    type Err = String;

    fn from_str(name: &str) -> Result<Allowed, String> {
        let code: Code = name.parse()?;
        if !code.class().can_be_allowed() {
            return Err(format!(
                "`{code}` cannot be allowed: no run can go on after it"
            ));
        }
        Ok(Allowed(code))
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
