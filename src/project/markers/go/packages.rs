//! Loads the Go packages under `--apis-dir`, and the project's other packages that they import.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::modules::{GO_MOD, Modules};
use super::{Declared, File, Marker, Type, build_tags, parse};
use crate::finding::{Code, Finding, Outcome, Report};
use crate::text::source::Pos;
use crate::{disk, parallel};

/// How many times slower Go is to parse than YAML, per byte. Used to size parallel work.
const PARSE_COST: usize = 20;

#[derive(Debug)]
pub struct Packages {
    /// The loaded Go packages, keyed by the absolute path of their folder.
    packages: BTreeMap<PathBuf, Package>,
    modules: Modules,
}

#[derive(Debug, Default)]
pub struct Package {
    /// Whether the package is under `--apis-dir`, rather than only imported from there.
    pub is_api: bool,
    files: Vec<File>,
    types_by_name: HashMap<String, TypeIndex>,
}

#[derive(Clone, Copy, Debug)]
struct TypeIndex {
    file: usize,
    in_file: usize,
}

/// The Go package and file in which a type name is resolved.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub package: &'a Package,
    file: &'a File,
}

/// A named Go type, with the scope in which to resolve the type names that it uses.
#[derive(Clone, Copy)]
pub struct NamedType<'a> {
    pub scope: Scope<'a>,
    pub declared: &'a Declared,
}

impl Packages {
    pub fn read(apis_dir: &Path, report: &mut Report) -> Outcome<Packages> {
        let root = disk::real_path(apis_dir).map_err(|error| disk::cannot_read(apis_dir, error))?;
        let files = disk::files_under(&root, is_seen_by_go)?;
        let mut all = Packages {
            packages: BTreeMap::new(),
            modules: Modules::read(&root, &files, &mut report.sources)?,
        };

        all.read_files(&files, report)?;
        for package in all.packages.values_mut() {
            package.is_api = true;
        }
        all.read_imported(report)?;

        report.stop_if_fatal()?;
        Ok(all)
    }

    fn read_files(&mut self, paths: &[PathBuf], report: &mut Report) -> Result<(), Finding> {
        let mut folders = Vec::new();
        let mut starts = Vec::new();
        for path in paths.iter().filter(|path| is_source(path)) {
            let start = disk::read(&disk::shown(path), &mut report.sources)?;
            if build_tags::is_built_by_header(report.sources.text_from(start)) {
                folders.push(path.with_file_name(""));
                starts.push(start);
            }
        }

        let sources = &report.sources;
        let files = parallel::map(
            &starts,
            |&start| sources.text_from(start).len() * PARSE_COST,
            |&start| parse(sources.text_from(start), start),
        );

        for (folder, file) in folders.into_iter().zip(files) {
            if let Some(pos) = file.syntax_error {
                report.add(not_valid_go(pos));
            }
            self.packages.entry(folder).or_default().add(file);
        }
        Ok(())
    }

    /// Loads the project's packages that the loaded packages import, directly or transitively.
    fn read_imported(&mut self, report: &mut Report) -> Result<(), Finding> {
        let is_source_file = |path: &Path| is_source(path) && !disk::is_folder(path);
        loop {
            let mut files = Vec::new();
            for folder in self.unread_imports() {
                files.extend(disk::files_under(&folder, is_source_file)?);
                self.packages.entry(folder).or_default();
            }
            if files.is_empty() {
                return Ok(());
            }
            self.read_files(&files, report)?;
        }
    }

    /// Returns the project's unread package folders that files with exported types import.
    fn unread_imports(&self) -> IndexSet<PathBuf> {
        let mut folders = IndexSet::new();
        for file in self.iter().flat_map(|package| &package.files) {
            if !file.types.iter().any(is_exported_type) {
                continue;
            }
            for import in &file.imports {
                if let Some(folder) = self.modules.folder_of(&import.path)
                    && !self.packages.contains_key(&folder)
                    && disk::is_folder(&folder)
                {
                    folders.insert(folder);
                }
            }
        }
        folders
    }

    pub fn iter(&self) -> impl Iterator<Item = &Package> {
        self.packages.values()
    }

    /// Resolves the Go type `import.name` or `name`. `None` if the project does not define it.
    pub fn resolve<'a>(
        &'a self,
        scope: Scope<'a>,
        import: Option<&str>,
        name: &str,
    ) -> Option<NamedType<'a>> {
        match import {
            Some(import) => self.find_imported(scope.file, import, name),
            // An unqualified name is in the same package, or comes from a dot import.
            None => {
                let own = scope.package.find(name);
                own.or_else(|| self.find_imported(scope.file, ".", name))
            }
        }
    }

    fn find_imported(&self, file: &File, imported_as: &str, name: &str) -> Option<NamedType<'_>> {
        for import in &file.imports {
            if let Some(folder) = self.modules.folder_of(&import.path)
                && let Some(package) = self.packages.get(&folder)
                && import.alias.as_deref().unwrap_or(package.name()) == imported_as
                && let Some(found) = package.find(name)
            {
                return Some(found);
            }
        }
        None
    }
}

impl Package {
    pub fn name(&self) -> &str {
        self.files.first().map_or("", |file| &file.package)
    }

    /// Returns the value of a package-level marker such as `+groupName`.
    pub fn marker_value(&self, key: &str) -> Option<&str> {
        let mut markers = self.files.iter().flat_map(|file| &file.markers);
        markers.find_map(|marker| value_of(marker, key))
    }

    pub fn types(&self) -> impl Iterator<Item = NamedType<'_>> {
        self.files.iter().flat_map(move |file| {
            let types = file.types.iter();
            types.map(move |declared| self.named_type(file, declared))
        })
    }

    fn find(&self, name: &str) -> Option<NamedType<'_>> {
        let index = self.types_by_name.get(name)?;
        let file = &self.files[index.file];
        Some(self.named_type(file, &file.types[index.in_file]))
    }

    fn named_type<'a>(&'a self, file: &'a File, declared: &'a Declared) -> NamedType<'a> {
        let scope = Scope {
            package: self,
            file,
        };
        NamedType { scope, declared }
    }

    fn add(&mut self, file: File) {
        for (in_file, declared) in file.types.iter().enumerate() {
            let index = TypeIndex {
                file: self.files.len(),
                in_file,
            };
            self.types_by_name.insert(declared.name.clone(), index);
        }
        self.files.push(file);
    }
}

fn not_valid_go(pos: Pos) -> Finding {
    Code::GoSyntax
        .at(pos, "this is not valid Go")
        .help("correct it; `go vet` says more")
}

fn value_of<'a>(marker: &'a Marker, key: &str) -> Option<&'a str> {
    let after_key = marker.text.strip_prefix(key)?.trim_start_matches(':');
    let value = after_key.strip_prefix('=')?;
    Some(value.trim().trim_matches('"'))
}

fn is_exported_type(declared: &Declared) -> bool {
    declared.name.starts_with(char::is_uppercase) && !matches!(declared.shape, Type::Other)
}

/// Whether Go's package pattern `./...` would include a file or folder.
fn is_seen_by_go(path: &Path) -> bool {
    let name = disk::name_of(path);
    if disk::is_folder(path) {
        build_tags::is_seen(&name) && !disk::is_link(path) && name != "vendor" && name != "testdata"
    } else {
        is_source(path) || name == GO_MOD
    }
}

fn is_source(path: &Path) -> bool {
    let name = disk::name_of(path);
    build_tags::is_built_by_name(&name) && !name.starts_with("zz_generated.deepcopy")
}
