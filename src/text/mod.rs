//! Text handling: source positions, YAML, regular expressions, templates and secret detection.

pub mod mermaid;
pub mod re2;
pub mod secret;
pub mod source;
pub mod template;
pub mod typed;
pub mod words;
pub mod yaml;
