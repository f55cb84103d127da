//! A catalog's files, and the entries in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file::File;
use super::indexignore::IndexIgnore;
use super::walk::list_files;
use crate::disk::{self, Changes};
use crate::finding::{Code, Finding, Outcome, Report, say};
use crate::model::catalog::{Packages, packages};
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// The names that a new package's file may have, in order of preference.
const NEW_FILE_NAMES: [&str; 4] = ["catalog.yaml", "catalog.json", "index.yaml", "index.json"];

#[derive(Debug)]
pub struct Catalog {
    folder: PathBuf,
    files: Vec<File>,
    /// Each entry's file, and its index there. Of several with one identity, the first.
    places: HashMap<Identity, (usize, usize)>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Identity {
    schema: String,
    package: String,
    name: String,
}

/// Why a catalog is read, which decides what becomes of files that are no part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// They fail it, as they fail opm.
    Validate,
    Read,
    /// Those that a killed run of ours left are also removed.
    Edit,
}

impl Catalog {
    pub fn empty(folder: &Path) -> Catalog {
        Catalog {
            folder: folder.to_owned(),
            files: Vec::new(),
            places: HashMap::new(),
        }
    }

    pub fn read(folder: &Path, purpose: Purpose, report: &mut Report) -> Outcome<Catalog> {
        let mut listing = list_files(folder)?;
        if purpose == Purpose::Edit && !listing.littered.is_empty() {
            listing
                .littered
                .iter()
                .for_each(|folder| disk::sweep(folder));
            listing = list_files(folder)?;
        }
        if let Some(first) = listing.strays.first() {
            let finding = listing.finding(folder, report.sources.mention(first.to_string_lossy()));
            report.add(if purpose == Purpose::Validate {
                finding
            } else {
                finding.tolerated()
            });
        }
        let mut catalog = Catalog::empty(folder);
        for path in &listing.files {
            let file = File::read(path, &mut report.sources)?;
            for (index, blob) in file.blobs().iter().enumerate() {
                catalog
                    .places
                    .entry(Identity::of(blob))
                    .or_insert((catalog.files.len(), index));
            }
            catalog.files.push(file);
        }
        report.extend(
            catalog
                .blobs()
                .filter(|blob| blob["schema"].str().is_empty())
                .map(|blob| say::no_schema(blob.pos)),
        );
        report.stop_on_errors().map(|()| catalog)
    }

    pub fn blobs(&self) -> impl Iterator<Item = &Node> {
        self.files.iter().flat_map(File::blobs)
    }

    pub fn packages(&self) -> Packages<'_> {
        packages(self.blobs())
    }

    pub fn find(&self, schema: &str, package: &str, name: &str) -> Option<&Node> {
        let &(file, index) = self.places.get(&Identity::new(schema, package, name))?;
        Some(&self.files[file].blobs()[index])
    }

    /// Replaces the entry of the same identity. A new one goes into the file that declares its package.
    pub fn put(&mut self, blob: Node) -> Result<(), Finding> {
        let identity = Identity::of(&blob);
        if let Some(&(file, index)) = self.places.get(&identity) {
            self.files[file].replace(index, blob);
            return Ok(());
        }
        let package = &identity.package;
        let file = match self.places.get(&Identity::new(
            crate::model::catalog::PACKAGE,
            package,
            package,
        )) {
            Some(&(file, _)) => file,
            None => self.file_for(package)?,
        };
        let index = self.files[file].push(blob);
        self.places.insert(identity, (file, index));
        Ok(())
    }

    /// A file that opm will read, and that is new or that we have read.
    fn file_for(&mut self, package: &str) -> Result<usize, Finding> {
        let mut ignored = IndexIgnore::new(&self.folder);
        for path in NEW_FILE_NAMES.map(|name| self.folder.join(package).join(name)) {
            if let Some(known) = self.files.iter().position(|file| file.path == path) {
                return Ok(known);
            } else if !ignored.ignores(&path) && path.symlink_metadata().is_err() {
                self.files.push(File::new(path));
                return Ok(self.files.len() - 1);
            }
        }
        let cause = format!(
            "opm would not read a new file in `{}`",
            self.folder.join(package).display()
        );
        Err(Code::Uneditable
            .at(Pos::NONE, cause)
            .help("change `.indexignore` so that it leaves `catalog.yaml` there"))
    }

    /// Returns how many files changed. Nothing is written if the report has an error.
    pub fn write(&self, report: &mut Report) -> Outcome<usize> {
        let mut findings = Vec::new();
        let mut edited = Vec::new();
        for file in self.files.iter().filter(|file| file.is_changed()) {
            edited.push((file, file.edited(&report.sources, &mut findings)?));
        }
        report.extend(findings);
        report.stop_on_errors()?;
        let mut changes = Changes::default();
        for (file, content) in &edited {
            changes.edit(file.path.clone(), file.original_bytes(), content);
        }
        Ok(changes.commit()?)
    }
}

impl Identity {
    fn new(schema: &str, package: &str, name: &str) -> Identity {
        Identity {
            schema: schema.to_owned(),
            package: package.to_owned(),
            name: name.to_owned(),
        }
    }

    fn of(blob: &Node) -> Identity {
        let schema = blob["schema"].str();
        let package = &blob[if schema == crate::model::catalog::PACKAGE {
            "name"
        } else {
            "package"
        }];
        Identity::new(schema, package.str(), blob["name"].str())
    }
}
