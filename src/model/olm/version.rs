//! The two OLM versions that can install a bundle: OLM v0 and OLM v1.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub enum OlmVersion {
    V0,
    V1,
}

impl OlmVersion {
    pub const BOTH: [OlmVersion; 2] = [OlmVersion::V0, OlmVersion::V1];
}

impl fmt::Display for OlmVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            OlmVersion::V0 => "v0",
            OlmVersion::V1 => "v1",
        })
    }
}
