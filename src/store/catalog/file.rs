//! One file of a catalog. An edit changes the values that differ, and leaves all other text as it is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use crate::disk::Original;
use crate::finding::{Code, Finding, say};
use crate::model::kube::syntax_finding;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node, edit};

#[derive(Debug)]
pub struct File {
    pub path: PathBuf,
    /// `None` for a file that is not on the disk yet.
    original: Option<Original>,
    blobs: Vec<Node>,
    /// How many of the blobs were read. The others are new.
    stored: usize,
    /// What the changed ones were, by index.
    replaced: BTreeMap<usize, Node>,
}

/// How new entries are written.
enum Format<'a> {
    Yaml,
    Json { indent: &'a str },
    JsonLines,
}

impl File {
    pub fn new(path: PathBuf) -> File {
        File {
            path,
            original: None,
            blobs: Vec::new(),
            stored: 0,
            replaced: BTreeMap::new(),
        }
    }

    pub fn read(path: &Path, sources: &mut Sources) -> Result<File, Finding> {
        let original = Original::read(path, sources)?;
        let blobs = parse(sources.text_from(original.start), original.start)?;
        Ok(File {
            original: Some(original),
            stored: blobs.len(),
            blobs,
            ..File::new(path.to_owned())
        })
    }

    pub fn blobs(&self) -> &[Node] {
        &self.blobs
    }

    pub fn replace(&mut self, index: usize, blob: Node) {
        let old = std::mem::replace(&mut self.blobs[index], blob);
        if index < self.stored && old != self.blobs[index] {
            self.replaced.entry(index).or_insert(old);
        }
    }

    /// Returns its index.
    pub fn push(&mut self, blob: Node) -> usize {
        self.blobs.push(blob);
        self.blobs.len() - 1
    }

    pub fn is_changed(&self) -> bool {
        !self.replaced.is_empty() || self.blobs.len() > self.stored
    }

    pub fn original_bytes(&self) -> Option<&[u8]> {
        self.original
            .as_ref()
            .map(|original| original.bytes.as_slice())
    }

    /// The file's new bytes, which are read back to be sure of them.
    pub fn edited(
        &self,
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<u8>, Finding> {
        let start = self
            .original
            .as_ref()
            .map_or(Pos::NONE, |original| original.start);
        let prefix = match &self.original {
            Some(original) => original.prefix(sources).ok_or_else(|| not_utf8(original))?,
            None => &[],
        };
        let old_text = sources.text_from(start);
        let is_right =
            |text: &String| parse(text, Pos::NONE).is_ok_and(|blobs| blobs == self.blobs);
        let text = self
            .new_text(old_text, start)
            .filter(is_right)
            .ok_or_else(|| self.cannot_edit(start, old_text))?;
        if !self.replaced.is_empty() {
            let lost = edit::lost_comments(old_text, &text);
            findings.extend(
                lost.into_iter()
                    .map(|offset| say::comments_lost(start + offset)),
            );
        }
        Ok([prefix, text.as_bytes()].concat())
    }

    fn new_text(&self, old_text: &str, start: Pos) -> Option<String> {
        let document = edit::Editor::new(old_text);
        let mut replacements = Vec::new();
        for (index, old) in &self.replaced {
            replacements.push(document.edit(
                old.pos.offset_from(start)?,
                old,
                &self.blobs[*index],
            )?);
        }
        let mut text = edit::apply(old_text, replacements)?;
        let format = self.format(old_text);
        let newline = edit::line_ending(old_text);
        for blob in &self.blobs[self.stored..] {
            if !text.is_empty() && !text.ends_with('\n') {
                text += newline;
            }
            let written = match format {
                Format::Yaml => format!("---\n{}", yaml::write(blob)),
                Format::Json { indent } => {
                    crate::model::catalog::render::to_json_with(blob, indent)
                }
                Format::JsonLines => blob.to_json() + "\n",
            };
            text += &written.replace('\n', newline);
        }
        Some(text)
    }

    /// A file that starts with a brace may still be YAML.
    fn format<'a>(&self, text: &'a str) -> Format<'a> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        if self.stored == 0 {
            let is_named_json = self
                .path
                .extension()
                .is_some_and(|extension| extension == "json");
            return if is_named_json && text.trim().is_empty() {
                Format::Json { indent: "    " }
            } else {
                Format::Yaml
            };
        } else if !values.all(|value| value.is_ok()) {
            return Format::Yaml;
        }
        let second_line = text.trim_start().lines().nth(1).unwrap_or_default();
        match &second_line[..second_line.len() - second_line.trim_start().len()] {
            "" => Format::JsonLines,
            indent => Format::Json { indent },
        }
    }

    fn cannot_edit(&self, start: Pos, text: &str) -> Finding {
        let pos = self.replaced.values().next().map_or(start, |old| old.pos);
        let cause = format!(
            "`{}` cannot be edited without changing something else in it",
            self.path.display()
        );
        Code::Uneditable.at(pos, cause).help(edit::remedy(text))
    }
}

fn parse(text: &str, start: Pos) -> Result<Vec<Node>, Finding> {
    let mut blobs = Vec::new();
    for range in yaml::split(text) {
        blobs.extend(
            yaml::parse(&text[range.clone()], start + range.start)
                .map_err(syntax_finding)?
                .documents,
        );
    }
    Ok(blobs)
}

fn not_utf8(original: &Original) -> Finding {
    let cause = format!(
        "`{}` is in UTF-16, which opm cannot read",
        original.path.display()
    );
    Code::Uneditable
        .at(original.start, cause)
        .help("save it as UTF-8")
}
