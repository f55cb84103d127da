//! Finds the Dockerfile of a committed bundle, and reads the labels of a Dockerfile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file::plain;
use crate::disk;
use crate::model::olm::layout::{DOCKERFILE, MANIFESTS};
use crate::model::olm::written::{handwritten_line, is_bundle_dockerfile};

#[derive(Debug, Default)]
pub struct Dockerfile {
    /// Each label's value, or `None` if the value comes from a variable such as an `ARG`.
    pub labels: BTreeMap<String, Option<String>>,
    pub has_handwritten_lines: bool,
}

impl Dockerfile {
    /// Returns the path and content of the Dockerfile that builds the bundle in `folder`.
    pub fn find(folder: &Path) -> Option<(PathBuf, Dockerfile)> {
        let copied = format!("{}/{MANIFESTS}", disk::name_of(folder));
        let mut paths = Vec::new();
        for place in [folder, &folder.join(".."), Path::new(".")] {
            let mut entries = disk::entries(place);
            entries.retain(|path| is_dockerfile_name(&disk::name_of(path)));
            entries.sort_by_key(|path| (disk::name_of(path) != DOCKERFILE, path.clone()));
            paths.extend(entries);
        }

        for path in paths {
            let text = disk::text(&path).unwrap_or_default();
            let is_its_own = disk::lies_within(&path, folder) || text.contains(&copied);
            if is_its_own && is_bundle_dockerfile(&text) {
                let path = disk::path_from(Path::new("."), &path).unwrap_or(plain(&path));
                return Some((path, Dockerfile::parse(&text)));
            }
        }
        None
    }

    pub fn parse(text: &str) -> Dockerfile {
        let instructions = instructions(text);
        let mut labels = BTreeMap::new();
        for instruction in instructions.lines() {
            let (name, arguments) = instruction.split_once([' ', '\t']).unwrap_or_default();
            if name.eq_ignore_ascii_case("LABEL") {
                labels.extend(words(arguments).into_iter().filter_map(Word::into_label));
            }
        }
        Dockerfile {
            labels,
            has_handwritten_lines: handwritten_line(&instructions).is_some(),
        }
    }
}

fn is_dockerfile_name(name: &str) -> bool {
    let name = name.to_lowercase();
    (name.contains("dockerfile") || name.contains("containerfile")) && !disk::is_leftover(&name)
}

/// Returns the text with one instruction on each line, and without comments.
fn instructions(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines().map(str::trim) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        match line.strip_suffix('\\') {
            Some(start) => joined += &format!("{start} "),
            None => joined += &format!("{line}\n"),
        }
    }
    joined
}

/// An argument of an instruction, without its quotes and escapes.
#[derive(Default)]
struct Word {
    text: String,
    has_variable: bool,
}

impl Word {
    fn into_label(self) -> Option<(String, Option<String>)> {
        let (key, value) = self.text.split_once('=')?;
        let value = (!self.has_variable).then(|| value.to_owned());
        Some((key.to_owned(), value))
    }
}

fn words(arguments: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut word = Word::default();
    let mut quote = None;
    let mut rest = arguments.chars().peekable();
    while let Some(c) = rest.next() {
        match (quote, c) {
            (None, ' ' | '\t') => words.push(std::mem::take(&mut word)),
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if c == open => quote = None,
            (None, '\\') => word.text.extend(rest.next()),
            (Some('"'), '\\') => {
                let escaped = rest.next_if(|next| matches!(next, '"' | '\\' | '$'));
                word.text.push(escaped.unwrap_or(c));
            }
            _ => {
                word.has_variable |= c == '$' && quote != Some('\'');
                word.text.push(c);
            }
        }
    }
    words.push(word);
    words
}
