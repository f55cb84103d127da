//! Source positions, the YAML tree, and the formats that we read and write.

pub mod mermaid;
pub mod re2;
pub mod secret;
pub mod source;
pub mod template;
pub mod typed;
pub mod words;
pub mod yaml;
