//! Reads a project's Makefile, with the files that it includes and the scripts that it runs.
//! Nothing is run, so a value that only `make` or a shell can work out stays unknown.

mod call;
pub mod edits;
mod pipeline;
mod variables;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file::plain;
use super::source::Source;
use crate::disk;
use crate::model::kube::is_image;
use crate::text::source::INPUT_LIMIT;
use call::Call;
use variables::Variables;

/// The names that `make` looks for, in its order.
const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const INCLUDES: [&str; 3] = ["include", "-include", "sinclude"];
const BUNDLE_IMAGE_VARIABLES: [&str; 2] = ["$(BUNDLE_IMG)", "$(BUNDLE_IMAGE)"];

#[derive(Default)]
pub struct Makefile {
    lines: Vec<Line>,
    variables: Variables,
}

/// A line together with the lines that continue it.
pub struct Line {
    pub file: PathBuf,
    pub number: usize,
    pub text: String,
}

impl Makefile {
    /// Reads the Makefile in the working folder. It has no lines if there is none.
    pub fn read() -> Makefile {
        let mut makefile = Makefile::default();
        let mut seen = HashSet::new();
        // Compare with the folder's entries, since some file systems ignore a name's case.
        let entries = disk::entries(Path::new("."));
        let is_there = |name: &&str| entries.iter().any(|it| it.ends_with(name));
        let mut waiting = Vec::from_iter(NAMES.into_iter().find(is_there).map(PathBuf::from));

        while let Some(file) = waiting.pop() {
            if !seen.insert(disk::resolved(&file)) {
                continue;
            }
            let lines = lines_of(&file);
            for line in &lines {
                makefile.variables.define(&line.text);
            }
            for line in lines.iter().rev() {
                waiting.extend(makefile.files_named_in(&line.text));
            }
            makefile.lines.extend(lines);
        }
        makefile
    }

    /// Lists the project's own files that a line includes or runs.
    fn files_named_in(&self, line: &str) -> Vec<PathBuf> {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        let is_include = INCLUDES.contains(&first_word);
        if !is_include && !line.contains(".sh") {
            return Vec::new();
        }
        let mut words = self.variables.words(line);
        words.retain(|word| is_include || word.ends_with(".sh"));

        let mut files = Vec::new();
        for word in &words {
            let word = word.trim_start_matches('@').trim_end_matches(')');
            files.extend(files_matching(Path::new(word)));
        }
        files.retain(|file| disk::is_file(file) && disk::lies_within(file, Path::new(".")));
        files
    }

    fn calls(&self) -> Vec<Call<'_>> {
        call::find_all(&self.lines, &self.variables)
    }

    /// Lists the inputs that `generate bundle` is given, by a pipe or by a flag.
    pub fn sources(&self) -> Vec<Source> {
        let mut sources = Vec::new();
        for call in self.calls() {
            sources.extend(call.piped_sources(&self.variables));
        }
        for folder in self.flag_values("--input-dir") {
            if disk::is_folder(&folder) {
                sources.push(Source::Folder(plain(Path::new(&folder))));
            }
        }
        sources
    }

    pub fn package(&self) -> Option<String> {
        self.flag_values("--package").into_iter().next()
    }

    /// Lists the known values that `generate bundle` is given for a flag.
    pub fn flag_values(&self, flag: &str) -> Vec<String> {
        let mut values = Vec::new();
        for call in self.calls().iter().filter(|call| call.generates_bundle) {
            let words = self.variables.words(call.arguments());
            values.extend(call::values_of(&[flag], &words));
        }
        values
    }

    /// Whether `source` is rendered with flags that the `input` setting cannot give.
    pub fn renders_with_flags(&self, source: &Source) -> bool {
        let calls = self.calls();
        let mut piping = calls
            .iter()
            .filter(|call| call.pipes(source, &self.variables));
        piping.any(Call::renders_with_flags)
    }

    /// The repository of the bundle's image, if the Makefile gives exactly one with a host.
    pub fn bundle_repository(&self) -> Option<String> {
        let mut repositories = HashSet::new();
        for reference in BUNDLE_IMAGE_VARIABLES {
            let mut images = self.variables.expansions(reference);
            images.retain(|image| image != reference);
            repositories.extend(images.iter().map(|image| repository_of(image)));
        }
        let [only] = <[_; 1]>::try_from(Vec::from_iter(repositories)).ok()?;
        only
    }
}

/// Cuts the tag off an image. Unlike in a real image's name, the tag may hold any text.
fn repository_of(image: &str) -> Option<String> {
    let (host, rest) = image.split_once('/')?;
    let path = rest.split(':').next()?;
    let repository = format!("{host}/{path}");
    (host.contains('.') && is_image(&repository)).then_some(repository)
}

/// Returns the path itself, or the files that match it if its last part has a `*`.
fn files_matching(pattern: &Path) -> Vec<PathBuf> {
    let name = disk::name_of(pattern);
    let Some((start, end)) = name.split_once('*') else {
        return vec![plain(&disk::shown(pattern))];
    };
    let mut files = disk::entries(&Path::new(".").join(pattern).with_file_name(""));
    files.retain(|file| {
        let name = disk::name_of(file);
        name.starts_with(start) && name.ends_with(end)
    });
    files.sort();
    files.iter().rev().map(|file| plain(file)).collect()
}

/// Splits a file into lines, leaving out comments.
fn lines_of(file: &Path) -> Vec<Line> {
    // Old Makefiles often have a name in Latin-1 in a comment, which must not hide their recipes.
    let lossy = || {
        let bytes = disk::read_bytes(file, INPUT_LIMIT).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    if !disk::is_file(file) {
        return Vec::new();
    }
    let text = disk::text(file).or_else(lossy).unwrap_or_default();

    let mut lines: Vec<Line> = Vec::new();
    for (index, text) in text.lines().enumerate() {
        match lines.last_mut() {
            Some(last) if is_continued(&last.text) => last.text += &format!("\n{text}"),
            _ => lines.push(Line {
                file: file.to_owned(),
                number: index + 1,
                text: text.to_owned(),
            }),
        }
    }
    lines.retain(|line| !is_comment(&line.text));
    lines
}

/// Whether the next line belongs to this one. In a script, it also does after a pipe.
fn is_continued(line: &str) -> bool {
    line.ends_with('\\') || (line.ends_with('|') && !is_comment(line))
}

fn is_comment(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '@']).starts_with('#')
}
