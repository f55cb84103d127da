//! Walks a catalog's folder, and separates the catalog's files from stray files such as backups.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::indexignore::{self, IndexIgnore};
use super::root::Root;
use crate::disk;
use crate::finding::{Code, Finding, list};
use crate::model::catalog::{Blob, Schema};
use crate::text::source::Pos;
use crate::text::yaml;

/// The files that opm would open in a catalog's folder, split into catalog files and strays.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// The paths that make opm fail: symlinks to folders, temporary files, backups whose `olm.*`
    /// blobs repeat the original's, and other hidden or backup files that have content but no
    /// blobs. A hidden folder is listed once instead of each file in it.
    pub strays: IndexSet<PathBuf>,
    /// The folders that hold a temporary file from a running or killed bundlesmith process.
    pub with_temp_files: IndexSet<PathBuf>,
}

pub fn list_files(catalog: &Path) -> Result<Listing, Finding> {
    let mut walk = Walk {
        catalog,
        ignored: IndexIgnore::new(catalog),
        listing: Listing::default(),
    };
    let files = disk::files_under(catalog, |path| walk.is_wanted(path))?;
    Ok(Listing {
        files,
        ..walk.listing
    })
}

impl Listing {
    pub fn strays_finding(&self, root: &Root, pos: Pos) -> Finding {
        let mut names = Vec::new();
        for path in &self.strays {
            names.push(path.strip_prefix(&root.folder).unwrap_or(path).display());
        }
        let cause = format!(
            "opm fails on {}: it reads everything in a catalog's folder as entries, \
             hidden files too",
            list(names)
        );
        let fix = format!(
            "name each on a line of `{}`, or remove it",
            root.shown.join(indexignore::FILE_NAME).display()
        );
        Code::CatalogStray.at(pos, cause).help(fix)
    }
}

struct Walk<'a> {
    catalog: &'a Path,
    ignored: IndexIgnore,
    listing: Listing,
}

impl Walk<'_> {
    fn is_wanted(&mut self, path: &Path) -> bool {
        let name = disk::name_of(path);
        let hidden = self.outermost_hidden(path);
        let is_folder = disk::is_folder(path);
        if is_folder && !disk::is_link(path) {
            // Skip the rest of a `.git` folder once it is reported: it can hold thousands of files.
            return !self.is_in_reported_git_folder(hidden);
        }

        if disk::is_temporary(&name) {
            self.listing.with_temp_files.insert(path.with_file_name(""));
        }
        if name == indexignore::FILE_NAME
            || self.is_in_reported_git_folder(hidden)
            || self.ignored.ignores(path)
        {
            return false;
        }

        let is_stray = self.is_stray(path);
        // Report a symlink to a folder, but follow it so that we do not add its packages again.
        if is_folder || (is_stray && !disk::is_empty_file(path)) {
            let shown = hidden.unwrap_or(path);
            self.listing.strays.insert(shown.to_owned());
        }
        !is_stray
    }

    fn is_stray(&self, path: &Path) -> bool {
        let name = disk::name_of(path);
        let original = disk::original_of(&name);
        let is_copy = original.is_some_and(|it| disk::exists(path.with_file_name(it)));
        // A backup with `olm.*` blobs is a stray, since those blobs clash with the original's.
        if (is_copy && mentions_olm(path)) || disk::is_temporary(&name) {
            return true;
        }
        let is_doubtful =
            is_copy || self.outermost_hidden(path).is_some() || disk::is_leftover(&name);
        is_doubtful && !holds_blobs(path)
    }

    fn outermost_hidden<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let inside = path.ancestors().take_while(|above| *above != self.catalog);
        inside
            .filter(|above| disk::is_hidden(&disk::name_of(above)))
            .last()
    }

    fn is_in_reported_git_folder(&self, hidden: Option<&Path>) -> bool {
        let Some(folder) = hidden else {
            return false;
        };
        folder.ends_with(".git") && self.listing.strays.contains(folder)
    }
}

/// Whether a file has catalog blobs, or is broken YAML that seems to (and so must not be skipped).
fn holds_blobs(path: &Path) -> bool {
    let Some(text) = disk::text(path) else {
        return false;
    };
    let Ok(parsed) = yaml::parse_stream(&text, Pos::NONE) else {
        return disk::has_yaml_name(path) && mentions_a_schema(&text);
    };
    let mut blobs = parsed.documents.iter().map(Blob::of);
    blobs.any(Blob::has_schema_key)
}

fn mentions_olm(path: &Path) -> bool {
    disk::text(path).is_some_and(|text| text.contains("olm."))
}

fn mentions_a_schema(text: &str) -> bool {
    Schema::REQUIRED.iter().any(|it| text.contains(it.name()))
}
