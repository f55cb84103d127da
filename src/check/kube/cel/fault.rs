//! The error type for a CEL expression that does not compile.

use crate::finding::Code;
use crate::model::known_versions::NEWEST_KUBERNETES;
use crate::model::kube::version::KubeVersion;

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

    /// Reports an unknown function. A newer Kubernetes may add it, but not one that is a slip away
    /// from a function that it already has.
    pub fn unknown_function(name: &str, close: Option<&str>) -> Fault {
        let fix = match close {
            Some(close) => format!("write `{close}`"),
            None => "check that your clusters have it".to_owned(),
        };
        if close.is_some_and(|close| is_slip(name, close)) {
            return Fault::new(
                format!("calls `{name}`, a function that does not exist"),
                fix,
            );
        }
        Fault {
            code: Code::CelFunctionUnknown,
            cause: format!("calls `{name}`, a function that bundlesmith does not know"),
            fix,
        }
    }

    /// Makes an unknown function an error, for a Kubernetes whose functions bundlesmith all knows.
    pub fn on_kubernetes(mut self, version: KubeVersion) -> Fault {
        if self.code == Code::CelFunctionUnknown && version <= NEWEST_KUBERNETES {
            self.code = Code::CelInvalid;
            self.cause += &format!(", and that Kubernetes {version} does not have");
        }
        self
    }
}

/// Whether a name differs from a known one in case, underscores and at most one more letter, or two
/// if it is long. Short names such as `min` and `sin` are close by chance.
fn is_slip(name: &str, known: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let allowed = match known.len() {
        0..4 => 0,
        4..9 => 1,
        _ => 2,
    };
    strsim::damerau_levenshtein(&plain(name), &plain(known)) <= allowed
}
