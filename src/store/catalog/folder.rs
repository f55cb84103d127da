//! Loads a catalog folder or basic template into memory, and edits its blobs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::basic::{entries_of, new_basic_template, read_basic_template};
use super::edited::EditedFiles;
use super::file::File;
use super::indexignore::IndexIgnore;
use super::root::Root;
use super::walk::{Listing, list_files};
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::{
    Blob, BlobId, BundleBlob, Channel, Declaration, Package, Packages, Schema, edit,
    group_by_package,
};
use crate::model::kube::fields::misfit::missing_field;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// The names that a new package's file may have, in order of preference.
const NEW_FILE_NAMES: [&str; 4] = ["catalog.yaml", "catalog.json", "index.yaml", "index.json"];

#[derive(Debug)]
pub struct Catalog {
    folder: PathBuf,
    files: Vec<File>,
    /// The location of each blob by ID. If several blobs have the same ID, the first one is used.
    places: HashMap<BlobId, Place>,
    /// The template's file, if this is a basic template. `files` then holds only its entries.
    template: Option<File>,
}

/// The location of a blob: an index into `Catalog::files`, and the blob's index in that file.
#[derive(Clone, Copy, Debug)]
struct Place {
    file: usize,
    index: usize,
}

/// Why a catalog is being read. This decides how stray files, such as editor backups, are treated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Stray files are errors, because opm fails on them.
    Validate,
    Read,
    /// Stray files are warnings, and temporary files left by a killed bundlesmith run are deleted.
    Edit,
}

impl Catalog {
    pub fn empty(folder: &Path) -> Catalog {
        Catalog {
            folder: folder.to_owned(),
            files: Vec::new(),
            places: HashMap::new(),
            template: None,
        }
    }

    /// A catalog that is only in memory.
    pub fn of_blobs(blobs: Vec<Node>) -> Catalog {
        let mut file = File::new(PathBuf::new());
        for blob in blobs {
            file.push(blob);
        }
        let mut catalog = Catalog::empty(Path::new(""));
        catalog.add_file(file);
        catalog
    }

    pub fn read(folder: &Path, purpose: Purpose, report: &mut Report) -> Outcome<Catalog> {
        let mut listing = list_files(folder)?;
        if purpose == Purpose::Edit && !listing.with_temp_files.is_empty() {
            for subfolder in &listing.with_temp_files {
                disk::sweep(subfolder);
            }
            listing = list_files(folder)?;
        }
        report_strays(&listing, &Root::of_folder(folder), purpose, report);

        let mut catalog = Catalog::empty(folder);
        report.sources.make_room_for_catalog();
        for path in &listing.files {
            let mut file = File::read(path, &mut report.sources)?;
            if purpose != Purpose::Edit {
                file.respell_keys();
            }
            catalog.add_file(file);
        }
        for blob in catalog.blobs() {
            if blob.schema_name().non_empty().is_none() {
                report.add(no_schema(blob));
            }
        }
        report.stop_on_errors()?;
        Ok(catalog)
    }

    pub fn read_folder_or_template(
        path: &Path,
        purpose: Purpose,
        report: &mut Report,
    ) -> Outcome<Catalog> {
        if !disk::is_file(path) {
            return Catalog::read(path, purpose, report);
        }
        let template = read_basic_template(path, &mut report.sources)?;
        let catalog = Catalog::of_template(template, purpose);
        for blob in catalog.blobs() {
            if blob.schema_name().is_empty() {
                report.add(missing_field(blob, "this entry", "schema"));
            }
        }
        report.stop_on_errors()?;
        Ok(catalog)
    }

    pub fn empty_template(path: &Path) -> Catalog {
        Catalog::of_template(new_basic_template(path), Purpose::Edit)
    }

    fn of_template(template: File, purpose: Purpose) -> Catalog {
        let mut entries = entries_of(&template);
        if purpose != Purpose::Edit {
            entries.respell_keys();
        }
        let mut catalog = Catalog::empty(&template.path);
        catalog.add_file(entries);
        catalog.template = Some(template);
        catalog
    }

    pub fn is_template(&self) -> bool {
        self.template.is_some()
    }

    fn add_file(&mut self, added: File) -> usize {
        let file = self.files.len();
        for (index, blob) in added.blobs().enumerate() {
            let place = Place { file, index };
            self.places.entry(blob.id()).or_insert(place);
        }
        self.files.push(added);
        file
    }

    pub fn blobs(&self) -> impl Iterator<Item = Blob<'_>> {
        self.files.iter().flat_map(File::blobs)
    }

    pub fn packages(&self) -> Packages<'_> {
        group_by_package(self.blobs())
    }

    /// Collects the blobs of the package `name`. The result is empty if there is no such package.
    pub fn package<'a>(&'a self, name: &'a str) -> Package<'a> {
        let blobs = self.blobs().filter(|blob| blob.package() == name);
        let mut packages = group_by_package(blobs);
        let package = packages.swap_remove(name).unwrap_or_default();
        Package { name, ..package }
    }

    /// The bundle blobs of all packages in the catalog.
    pub fn releases(&self) -> impl Iterator<Item = BundleBlob<'_>> {
        self.blobs().filter_map(Blob::as_release)
    }

    pub fn declaration(&self, package: &str) -> Option<Declaration<'_>> {
        let id = BlobId::of_declaration(package);
        self.find(&id).map(Declaration::of)
    }

    pub fn channel(&self, package: &str, name: &str) -> Option<Channel<'_>> {
        let id = BlobId::new(Schema::Channel, package, name);
        self.find(&id).map(Channel::of)
    }

    /// Finds the bundle blob with this package and CSV name.
    pub fn release(&self, package: &str, name: &str) -> Option<BundleBlob<'_>> {
        let id = BlobId::new(Schema::Bundle, package, name);
        self.find(&id).map(BundleBlob::of)
    }

    fn find(&self, id: &BlobId) -> Option<&Node> {
        let place = self.places.get(id)?;
        Some(self.files[place.file].blob(place.index))
    }

    /// Replaces the blob with the same ID, or adds `blob` to the file that has its package's
    /// `olm.package` blob. `file_for_new_package` picks the file if a folder has no such blob.
    pub fn put(&mut self, blob: Node) -> Result<(), Finding> {
        let id = Blob::of(&blob).id();
        if let Some(place) = self.places.get(&id) {
            self.files[place.file].replace(place.index, blob);
            return Ok(());
        }

        let file = match self.places.get(&BlobId::of_declaration(id.package())) {
            Some(declaration) => declaration.file,
            None if self.is_template() => 0,
            None => self.file_for_new_package(id.package())?,
        };
        let index = self.files[file].push(blob);
        self.places.insert(id, Place { file, index });
        Ok(())
    }

    pub fn remove(&mut self, is_unwanted: impl Fn(Blob) -> bool) {
        for file in &mut self.files {
            file.remove(&is_unwanted);
        }
        self.places
            .retain(|_, place| self.files[place.file].has(place.index));
    }

    /// Picks or adds the file for a new package, avoiding ignored paths. Returns the file's index.
    fn file_for_new_package(&mut self, package: &str) -> Result<usize, Finding> {
        let folder = self.folder.join(package);
        let mut ignored = IndexIgnore::new(&self.folder);
        for name in NEW_FILE_NAMES {
            let path = folder.join(name);
            if let Some(known) = self.files.iter().position(|file| file.path == path) {
                return Ok(known);
            }
            let is_taken = disk::exists(&path) || disk::is_link(&path);
            if !is_taken && !ignored.ignores(&path) {
                return Ok(self.add_file(File::new(path)));
            }
        }

        let cause = format!("opm would not read a new file in `{}`", folder.display());
        Err(Code::Uneditable
            .at(Pos::NONE, cause)
            .help("change `.indexignore` so that it does not ignore `catalog.yaml` there"))
    }

    /// Returns the new content of each changed file, and writes nothing.
    pub fn into_edited_files(mut self, report: &mut Report) -> Outcome<EditedFiles> {
        if let Some(mut template) = self.template.take() {
            let entries = self.blobs().map(Node::from).collect();
            template.replace(0, edit::template_with(template.blob(0), entries));
            self.files = vec![template];
        }
        self.files.retain(File::is_changed);
        // A new bundle blob is written last, so that its presence shows that the edit is complete.
        self.files.sort_by_key(File::gains_a_release);

        let mut findings = Vec::new();
        let mut edited = EditedFiles::default();
        for file in self.files {
            let content = file.edited(&report.sources, &mut findings)?;
            edited.add(file.path.clone(), file.into_original_bytes(), content);
        }
        report.extend(findings);
        report.stop_on_errors()?;
        Ok(edited)
    }
}

pub(super) fn report_strays(listing: &Listing, root: &Root, purpose: Purpose, report: &mut Report) {
    let Some(first) = listing.strays.first() else {
        return;
    };
    let pos = report.sources.mention(root.name_of(first));
    let finding = listing.strays_finding(root, pos);
    match purpose {
        Purpose::Validate => report.add(finding),
        Purpose::Read | Purpose::Edit => report.add(finding.tolerated()),
    }
}

pub fn no_schema(blob: Blob) -> Finding {
    Code::CatalogInvalid
        .at(blob, "this is not a catalog entry: it has no `schema`")
        .help("remove it, or name its file in `.indexignore`")
}

/// The error for a catalog with no packages, from commands that need at least one.
pub fn no_packages(folder: &Path) -> Finding {
    let cause = format!("`{}` holds no package", folder.display());
    Code::CatalogInvalid
        .at(Pos::NONE, cause)
        .help("check the path, or add a bundle with `bundlesmith catalog add`")
}
