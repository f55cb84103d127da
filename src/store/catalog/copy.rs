//! Copies a catalog, or some of its packages, into a folder that holds nothing else.
//!
//! Files are read and written one at a time, so memory follows the largest file. Each is written
//! whole or not at all, which lets a later run finish a copy that broke off.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::format::Format;
use super::outlines::Outlines;
use super::root::Root;
use super::scan::read_text;
use super::stream;
use super::walk::list_files;
use crate::disk::{self, Changes};
use crate::finding::{Code, Finding, list};
use crate::model::catalog::Blob;
use crate::text::source::{BYTE_ORDER_MARK, INPUT_LIMIT, Pos};

/// The files of a copy, by their paths inside the catalog.
#[derive(Debug)]
pub struct CatalogCopy<'a> {
    root: &'a Root,
    files: BTreeMap<PathBuf, Share>,
}

/// How much of a file belongs to the copy.
#[derive(Debug)]
enum Share {
    Whole,
    /// The indexes of some of the file's blobs.
    Blobs(Vec<usize>),
}

impl<'a> CatalogCopy<'a> {
    /// Plans a copy of every file, even those that `.indexignore` excludes, apart from strays.
    pub fn of_all(root: &'a Root) -> Result<CatalogCopy<'a>, Finding> {
        let listing = list_files(&root.folder)?;
        let others = disk::files_under(&root.folder, |path| !listing.strays.contains(path))?;
        let mut copy = CatalogCopy::empty(root);
        for path in listing.files.iter().chain(&others) {
            copy.add(path, Share::Whole);
        }
        Ok(copy)
    }

    /// Plans a copy of the blobs of `packages`, each in the file that it is in now.
    pub fn of_packages(root: &'a Root, outlines: &Outlines, packages: &HashSet<&str>) -> Self {
        let mut copy = CatalogCopy::empty(root);
        for (path, blobs) in outlines.by_file() {
            let package_of = |index: usize| Blob::of(&blobs[index]).package().or_empty();
            let indexes = (0..blobs.len()).filter(|&index| packages.contains(package_of(index)));
            let wanted: Vec<_> = indexes.collect();
            if wanted.len() == blobs.len() {
                copy.add(path, Share::Whole);
            } else if !wanted.is_empty() {
                copy.add(path, Share::Blobs(wanted));
            }
        }
        copy
    }

    fn empty(root: &'a Root) -> CatalogCopy<'a> {
        let files = BTreeMap::new();
        CatalogCopy { root, files }
    }

    fn add(&mut self, path: &Path, share: Share) {
        if let Ok(inner) = path.strip_prefix(&self.root.folder) {
            self.files.insert(inner.to_owned(), share);
        }
    }

    /// Drops the files that are unfit for a user's folder, and returns a warning if there are any.
    /// Git would run the hooks and commands that a stranger's `.git` folder names.
    pub fn drop_unfit_files(&mut self) -> Option<Finding> {
        let mut dropped = Vec::new();
        self.files.retain(|inner, _| {
            let is_of_git = inner.iter().any(|part| part.eq_ignore_ascii_case(".git"));
            let is_unfit = is_of_git || disk::length(&self.root.folder.join(inner)) > INPUT_LIMIT;
            if is_unfit {
                dropped.push(inner.display().to_string());
            }
            !is_unfit
        });
        (!dropped.is_empty()).then(|| left_out(&dropped))
    }

    /// Returns the files that `folder` still lacks. Fails if it holds anything but parts of the copy.
    pub fn missing_in(&self, folder: &Path) -> Result<Vec<&Path>, Finding> {
        let present = self.present_in(folder)?;
        let mut missing = Vec::new();
        for inner in self.files.keys() {
            let target = folder.join(inner);
            if !present.contains(&target) {
                missing.push(inner.as_path());
            } else if !disk::holds(&target, &self.content_of(inner)?) {
                return Err(occupied(folder, &target, "differs from the image's file"));
            }
        }
        Ok(missing)
    }

    /// Lists the files in `folder`, and fails on an entry whose name or type the copy does not have.
    fn present_in(&self, folder: &Path) -> Result<HashSet<PathBuf>, Finding> {
        if !disk::exists(folder) {
            return Ok(HashSet::new());
        }
        let subfolders = self.subfolders();
        let mut foreign = None;
        let files = disk::files_under(folder, |path| {
            let inner = path.strip_prefix(folder).unwrap_or(path);
            let is_expected = if disk::is_folder(path) {
                subfolders.contains(inner)
            } else {
                disk::is_file(path) && self.files.contains_key(inner)
            };
            let is_ours = is_expected && !disk::is_link(path);
            if !is_ours && !disk::is_temporary(&disk::name_of(path)) {
                foreign.get_or_insert_with(|| path.to_owned());
            }
            is_ours
        })?;
        match foreign {
            Some(path) => Err(occupied(folder, &path, "is no part of this import")),
            None => Ok(files.into_iter().collect()),
        }
    }

    /// The folders that hold the copy's files, including the empty path for the top folder.
    fn subfolders(&self) -> HashSet<&Path> {
        let files = self.files.keys();
        files.flat_map(|it| it.ancestors().skip(1)).collect()
    }

    /// Writes the `missing` files into `folder`, and deletes a killed run's temporary files there.
    pub fn write(&self, folder: &Path, missing: &[&Path]) -> Result<(), Finding> {
        for subfolder in self.subfolders() {
            disk::sweep(&folder.join(subfolder));
        }
        for inner in missing {
            let content = self.content_of(inner)?;
            let mut changes = Changes::default();
            changes.edit(folder.join(inner), None, &content);
            changes.commit()?;
        }
        Ok(())
    }

    fn content_of(&self, inner: &Path) -> Result<Vec<u8>, Finding> {
        let path = self.root.folder.join(inner);
        match self.files.get(inner) {
            Some(Share::Blobs(indexes)) => {
                Ok(excerpt(&read_text(self.root, &path)?, indexes)?.into_bytes())
            }
            Some(Share::Whole) | None => disk::read_bytes(&path, INPUT_LIMIT),
        }
    }
}

/// Returns a file's text with only the blobs at `indexes`, each as it was written.
fn excerpt(text: &str, indexes: &[usize]) -> Result<String, Finding> {
    let pieces = stream::split(text, Pos::NONE)?;
    let is_yaml = matches!(Format::detect(text), Format::Yaml);
    let mut kept = String::new();
    for piece in indexes.iter().filter_map(|&index| pieces.get(index)) {
        let blob = piece.text.trim_start_matches(BYTE_ORDER_MARK);
        if !is_yaml {
            kept += blob.trim_start();
            kept += "\n";
            continue;
        }
        // A YAML file may start with a blob in JSON, whose text does not end its line.
        if !kept.is_empty() && !kept.ends_with('\n') {
            kept += "\n";
        }
        if !blob.starts_with("---") {
            kept += "---\n";
        }
        kept += blob;
    }
    Ok(kept)
}

fn left_out(names: &[String]) -> Finding {
    let cause = format!(
        "the import leaves out {}: it takes nothing of a `.git` folder, and no file over 256 MiB",
        list(names)
    );
    let fix = "if the catalog needs them, copy them out of the image by hand";
    Code::CatalogStray
        .at(Pos::NONE, cause)
        .help(fix)
        .tolerated()
}

fn occupied(folder: &Path, entry: &Path, problem: &str) -> Finding {
    let cause = format!(
        "`{}` is not empty: `{}` {problem}",
        folder.display(),
        entry.display()
    );
    Code::Io
        .at(Pos::NONE, cause)
        .help("name a new or empty folder; nothing was written")
}
