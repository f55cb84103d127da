//! The user's `--allow` and `--deny`.

use std::str::FromStr;

use super::{Class, Code};

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub allow: Vec<Allowed>,
    pub deny: Vec<Denied>,
}

/// A code after which a run can go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowed(pub(super) Code);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Denied {
    Warnings,
    Code(Code),
}

impl FromStr for Allowed {
    type Err = String;

    fn from_str(name: &str) -> Result<Allowed, String> {
        let code: Code = name.parse()?;
        match code.class() {
            Class::Usage | Class::Fatal => Err(format!("`{code}` cannot be allowed: no run can go on after it")),
            _ => Ok(Allowed(code)),
        }
    }
}

impl FromStr for Denied {
    type Err = String;

    fn from_str(name: &str) -> Result<Denied, String> {
        if name == "warnings" { Ok(Denied::Warnings) } else { name.parse().map(Denied::Code) }
    }
}
