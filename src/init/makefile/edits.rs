//! Works out how a Makefile's lines must change to call bundlesmith with the new settings.

use std::ops::Range;
use std::path::Path;

use super::call::{Call, OWN_NAME, is_rule};
use super::{Line, Makefile};
use crate::finding::fix::SETTINGS_FILE;
use crate::init::source::Source;
use crate::text::yaml::edit::{self, Replacement};

pub struct Edit<'a> {
    pub line: &'a Line,
    pub new: String,
    pub cautions: Vec<Caution>,
}

impl Edit<'_> {
    /// Returns the number of the first line that changes, the old lines and the new lines. The
    /// unchanged start and end of a continued line are left out.
    pub fn changed_lines(&self) -> (usize, String, String) {
        let mut old: Vec<_> = self.line.text.lines().collect();
        let mut new: Vec<_> = self.new.lines().collect();
        while old.len() > 1 && new.len() > 1 && old.last() == new.last() {
            old.pop();
            new.pop();
        }
        let same = old
            .iter()
            .zip(&new)
            .take_while(|(old, new)| old == new)
            .count();
        (
            self.line.number + same,
            old[same..].join("\n"),
            new[same..].join("\n"),
        )
    }
}

/// Something that the user must know about an edit.
#[derive(Clone, Copy)]
pub enum Caution {
    /// The pipe that goes did more than the `input` setting does.
    PipeDidMore,
    /// The line builds a bundle from another input, so its pipe stays.
    OtherInput,
    OtherFolder,
}

impl Makefile {
    /// Lists the lines to change, once the settings `file` has `source` as its input. With no
    /// `source`, every pipe stays.
    pub fn edits(&self, source: Option<&Source>, file: &Path) -> Vec<Edit<'_>> {
        let calls = self.calls();
        let pipes_source = |call: &Call| source.is_some_and(|it| call.pipes(it, &self.variables));
        let is_source_piped = calls.iter().any(pipes_source);

        let mut edits = Vec::new();
        for of_line in calls.chunk_by(|one, next| one.index == next.index) {
            let mut changes = Changes::default();
            for call in of_line {
                changes.rename(call, file);
                if is_source_piped && !pipes_source(call) {
                    changes.keep_pipe(call);
                } else if source.is_some() {
                    changes.drop_pipe(call);
                }
            }
            let line = of_line[0].line;
            let new = edit::apply(&line.text, changes.replacements);
            if let Some(new) = new.filter(|new| *new != line.text) {
                let cautions = changes.cautions;
                edits.push(Edit {
                    line,
                    new,
                    cautions,
                });
            }
        }
        edits
    }

    /// Whether any line runs one of bundlesmith's commands, with either program.
    pub fn has_calls(&self) -> bool {
        !self.calls().is_empty()
    }

    /// Lists the other lines of each recipe that generates a bundle, if they have one of `signs`.
    pub fn lines_beside_generation(&self, signs: &[String]) -> Vec<&Line> {
        let calls = self.calls();
        let is_in_recipe = |one: &Line, next: &Line| one.file == next.file && !is_rule(&next.text);
        let mut found = Vec::new();
        for recipe in self.lines.chunk_by(is_in_recipe) {
            let call_on = |line: &Line| calls.iter().find(|call| std::ptr::eq(call.line, line));
            if !recipe
                .iter()
                .filter_map(call_on)
                .any(|it| it.generates_bundle)
            {
                continue;
            }
            for line in recipe.iter().skip(1) {
                if call_on(line).is_none() && signs.iter().any(|sign| line.text.contains(sign)) {
                    found.push(line);
                }
            }
        }
        found
    }
}

/// The changes to one line.
#[derive(Default)]
struct Changes {
    replacements: Vec<Replacement>,
    cautions: Vec<Caution>,
}

impl Changes {
    fn rename(&mut self, call: &Call, file: &Path) {
        if !call.is_bundlesmith {
            self.replace(call.program.clone(), OWN_NAME);
        }
        if file != Path::new(SETTINGS_FILE) && !call.arguments().contains("--config") {
            self.replace(
                call.end..call.end,
                &format!(" --config {}", shell_word(file)),
            );
        }
        if call.runs_in_another_folder() {
            self.cautions.push(Caution::OtherFolder);
        }
    }

    fn drop_pipe(&mut self, call: &Call) {
        let Some(pipe) = call.pipe() else {
            return;
        };
        // `--input-dir -` overrides the setting, so that pipe is still read.
        if call.arguments().contains("--input-dir") {
            return;
        }
        self.replace(pipe, "");
        if !call.has_plain_pipe() {
            self.cautions.push(Caution::PipeDidMore);
        }
    }

    fn keep_pipe(&mut self, call: &Call) {
        if call.pipe().is_some() && !call.arguments().contains("--input-dir") {
            self.replace(call.end..call.end, " --input-dir -");
            self.cautions.push(Caution::OtherInput);
        }
    }

    fn replace(&mut self, range: Range<usize>, text: &str) {
        let text = text.to_owned();
        self.replacements.push(Replacement { range, text });
    }
}

/// Returns a path as one word of a shell command.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text
        .chars()
        .all(|c| c.is_alphanumeric() || "./_-".contains(c))
    {
        return text.into_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
