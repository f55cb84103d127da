//! The error type for a CEL expression that does not compile.

use crate::finding::Code;

#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    /// The message without its subject, such as "is not valid CEL", which follows "a rule on `x`".
    pub cause: String,
    pub fix: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Fault {
        Fault {
            code: Code::CelInvalid,
            cause: cause.into(),
            fix: fix.into(),
        }
    }

    /// Reports an unknown function. This is not an error, since a newer Kubernetes may have it.
    pub fn unknown_function(name: &str, close: Option<&str>) -> Fault {
        let fix = match close {
            Some(close) => format!("write `{close}`"),
            None => "check that your clusters have it".to_owned(),
        };
        Fault {
            code: Code::CelFunctionUnknown,
            cause: format!("calls `{name}`, a function that bundlesmith does not know"),
            fix,
        }
    }
}
