//! Detects whether a catalog file is YAML, JSON or JSON Lines, so that new blobs can match it.

use std::path::Path;

use serde::de::IgnoredAny;

use crate::model::catalog::{Blob, OPM_INDENT};

#[derive(Clone, Copy, Debug)]
pub enum Format<'a> {
    Yaml,
    Json { indent: &'a str },
    JsonLines,
}

impl<'a> Format<'a> {
    /// The format for a file with no blobs yet: JSON for a blank `.json` file, otherwise YAML.
    pub fn for_first_blob(path: &Path, text: &str) -> Format<'a> {
        let is_named_json = path.extension().is_some_and(|it| it == "json");
        if is_named_json && text.trim().is_empty() {
            Format::Json { indent: OPM_INDENT }
        } else {
            Format::Yaml
        }
    }

    /// Detects the format of a file's text that already has blobs.
    pub fn detect(text: &'a str) -> Format<'a> {
        // Parse the whole text as JSON, because a file that starts with `{` may still be YAML.
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        if !values.all(|value| value.is_ok()) {
            return Format::Yaml;
        }

        let second_line = text.trim_start().lines().nth(1).unwrap_or_default();
        let indent_length = second_line.len() - second_line.trim_start().len();
        match &second_line[..indent_length] {
            "" => Format::JsonLines,
            indent => Format::Json { indent },
        }
    }

    pub fn write(self, blob: Blob) -> String {
        match self {
            Format::Yaml => blob.to_yaml(),
            Format::Json { indent } => blob.to_json(indent),
            Format::JsonLines => blob.node().to_json() + "\n",
        }
    }
}
