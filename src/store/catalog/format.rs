//! How a catalog's file is written, so that new blobs look like those in it.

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
    /// For a file that has no blobs yet. It may have comments, which only YAML allows.
    pub fn for_first_blob(path: &Path, text: &str) -> Format<'a> {
        let is_named_json = path.extension().is_some_and(|it| it == "json");
        if is_named_json && text.trim().is_empty() {
            Format::Json { indent: OPM_INDENT }
        } else {
            Format::Yaml
        }
    }

    /// That of the blobs in a text.
    pub fn detect(text: &'a str) -> Format<'a> {
        // A file that starts with a brace may still be YAML.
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
