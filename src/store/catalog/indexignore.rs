//! `.indexignore`, as opm reads it.
//!
//! The patterns are git's, but opm enters every folder and asks only about files. The last pattern
//! that matches a file or a folder above it decides, so `!*.yaml` brings back a file in an ignored
//! folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::disk;
use crate::text::source::INPUT_LIMIT;

pub const FILE_NAME: &str = ".indexignore";

#[derive(Debug)]
pub struct IndexIgnore {
    catalog: PathBuf,
    /// Each folder's patterns, read when they are first needed.
    patterns: HashMap<PathBuf, Vec<Gitignore>>,
}

impl IndexIgnore {
    pub fn new(catalog: &Path) -> IndexIgnore {
        IndexIgnore {
            catalog: catalog.to_owned(),
            patterns: HashMap::new(),
        }
    }

    /// Whether opm leaves a file alone. It need not exist.
    pub fn ignores(&mut self, file: &Path) -> bool {
        let folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&self.catalog));
        for folder in folders {
            let patterns = self
                .patterns
                .entry(folder.to_owned())
                .or_insert_with(|| read_patterns(folder));
            let inner = file.strip_prefix(folder).unwrap_or(file);
            for pattern in patterns.iter().rev() {
                match pattern.matched_path_or_any_parents(inner, false) {
                    Match::None => {}
                    decided => return decided.is_ignore(),
                }
            }
        }
        false
    }
}

fn read_patterns(folder: &Path) -> Vec<Gitignore> {
    let content = disk::read_bytes(&folder.join(FILE_NAME), INPUT_LIMIT).unwrap_or_default();
    String::from_utf8_lossy(&content)
        .lines()
        .filter_map(parse_pattern)
        .collect()
}

/// A line that is no pattern matches nothing.
pub fn parse_pattern(line: &str) -> Option<Gitignore> {
    // Braces are ordinary characters to opm.
    let line = line.trim().replace('{', "\\{").replace('}', "\\}");
    let mut builder = GitignoreBuilder::new("");
    builder.add_line(None, &line).ok()?;
    builder.build().ok()
}
