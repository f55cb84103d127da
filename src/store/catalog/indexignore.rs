//! Matches a catalog's files against its `.indexignore` files, in the same way as opm.
//!
//! The syntax is that of `.gitignore`, but opm also descends into ignored folders. The last pattern
//! that matches a file or a parent folder wins, so `!*.yaml` re-includes files in such a folder.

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
    /// A cache of the `.indexignore` patterns of each folder, filled on first use.
    patterns: HashMap<PathBuf, Vec<Gitignore>>,
}

impl IndexIgnore {
    pub fn new(catalog: &Path) -> IndexIgnore {
        IndexIgnore {
            catalog: catalog.to_owned(),
            patterns: HashMap::new(),
        }
    }

    /// Whether an `.indexignore` makes opm skip `file`. The file does not have to exist.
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

/// Parses one line of `.indexignore`. A blank, comment or invalid line matches no file.
pub fn parse_pattern(line: &str) -> Option<Gitignore> {
    // Escape braces, which opm matches literally but the `ignore` crate treats as alternatives.
    let line = line.trim().replace('{', "\\{").replace('}', "\\}");
    let mut builder = GitignoreBuilder::new("");
    builder.add_line(None, &line).ok()?;
    builder.build().ok()
}
