//! The Go packages under the APIs' folder, and those of the same project that their types use.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::build_tags;
use super::go::{self, Declared, File, Type};
use crate::disk;
use crate::finding::{Outcome, Report, say};
use crate::parallel;

#[derive(Debug, Default)]
pub struct Packages {
    /// By absolute folder.
    packages: BTreeMap<PathBuf, Package>,
    /// Each module's path, and its absolute folder.
    modules: Vec<(String, PathBuf)>,
}

#[derive(Debug, Default)]
pub struct Package {
    pub files: Vec<File>,
    /// Whether it lies under the APIs' folder.
    pub is_api: bool,
    /// Each type's file, and its place there.
    index: HashMap<String, (usize, usize)>,
}

/// Where a name is looked up.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub package: &'a Package,
    pub file: &'a File,
}

impl Packages {
    pub fn read(apis_dir: &Path, report: &mut Report) -> Outcome<Packages> {
        let root = apis_dir
            .canonicalize()
            .map_err(|error| disk::cannot_read(apis_dir, error))?;
        let is_code = |path: &Path| {
            let name = disk::name_of(path);
            if path.is_dir() {
                build_tags::is_seen(&name)
                    && !path.is_symlink()
                    && name != "vendor"
                    && name != "testdata"
            } else {
                is_source(path) || name == "go.mod"
            }
        };
        let mut files = disk::files_under(&root, is_code)?;
        let mut all = Packages::default();
        let outer = root
            .ancestors()
            .skip(1)
            .map(|folder| folder.join("go.mod"))
            .filter(|path| path.is_file());
        for path in files
            .iter()
            .filter(|path| path.ends_with("go.mod"))
            .cloned()
            .chain(outer)
        {
            let start = disk::read(&disk::shown(&path), &mut report.sources)?;
            let module = report
                .sources
                .text_from(start)
                .lines()
                .find_map(|line| line.strip_prefix("module"));
            let name = module
                .and_then(|rest| rest.split_whitespace().next())
                .unwrap_or_default()
                .trim_matches('"');
            all.modules.push((name.to_owned(), path.with_file_name("")));
        }
        // The types may be a vendored module, whose packages import each other by the path below `vendor`.
        if let Some(vendor) = root.ancestors().find(|folder| folder.ends_with("vendor")) {
            let import_path = root
                .strip_prefix(vendor)
                .unwrap_or(&root)
                .to_string_lossy()
                .into_owned();
            all.modules.push((import_path, root.clone()));
        }
        let mut is_api = true;
        while !files.is_empty() {
            all.add(&files, is_api, report)?;
            (files, is_api) = (Vec::new(), false);
            for folder in all.missing() {
                files.extend(disk::files_under(&folder, |path| {
                    is_source(path) && !path.is_dir()
                })?);
                all.packages.entry(folder).or_default();
            }
        }
        report.stop_if_fatal().map(|()| all)
    }

    fn add(&mut self, paths: &[PathBuf], is_api: bool, report: &mut Report) -> Outcome<()> {
        let mut starts = Vec::new();
        for path in paths.iter().filter(|path| is_source(path)) {
            let start = disk::read(&disk::shown(path), &mut report.sources)?;
            if build_tags::is_built_by_header(report.sources.text_from(start)) {
                starts.push((path, start));
            }
        }
        let text = |start| report.sources.text_from(start);
        let parsed = parallel::map(
            &starts,
            |(_, start)| text(*start).len() * 20,
            |(_, start)| go::parse(text(*start), *start),
        );
        for ((path, _), file) in starts.into_iter().zip(parsed) {
            report.extend(file.syntax_error.map(say::go_syntax));
            let package = self.packages.entry(path.with_file_name("")).or_default();
            let places = file
                .types
                .iter()
                .enumerate()
                .map(|(index, it)| (it.name.clone(), (package.files.len(), index)));
            package.index.extend(places);
            package.files.push(file);
            package.is_api = is_api;
        }
        Ok(())
    }

    /// The project's folders that files with structs import and that are not read yet.
    fn missing(&self) -> Vec<PathBuf> {
        let files = self
            .packages
            .values()
            .flat_map(|package| &package.files)
            .filter(|file| file.types.iter().any(is_exported_type));
        let folders = files
            .flat_map(|file| &file.imports)
            .filter_map(|(_, path)| self.folder_of(path));
        let folders =
            folders.filter(|folder| !self.packages.contains_key(folder) && folder.is_dir());
        folders
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect()
    }

    fn folder_of(&self, import: &str) -> Option<PathBuf> {
        let inside = self.modules.iter().filter_map(|(module, folder)| {
            Some((Path::new(import).strip_prefix(module).ok()?, folder))
        });
        let (rest, folder) = inside
            .filter(|(rest, _)| !rest.iter().any(|part| part == ".."))
            .min_by_key(|(rest, _)| rest.as_os_str().len())?;
        Some(folder.join(rest))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Package> {
        self.packages.values()
    }

    /// The declaration that a name in a file refers to, if it is the project's own.
    pub fn resolve<'a>(
        &'a self,
        scope: Scope<'a>,
        import: Option<&str>,
        name: &str,
    ) -> Option<(Scope<'a>, &'a Declared)> {
        let imported = scope.file.imports.iter().filter_map(|(alias, path)| {
            let package = self.packages.get(&self.folder_of(path)?)?;
            (alias.as_deref().unwrap_or(package.name()) == import.unwrap_or(".")).then_some(package)
        });
        import
            .is_none()
            .then_some(scope.package)
            .into_iter()
            .chain(imported)
            .find_map(|package| package.get(name))
    }
}

impl Package {
    pub fn name(&self) -> &str {
        self.files.first().map_or("", |file| &file.package)
    }

    /// The value of a package marker such as `groupName`.
    pub fn setting(&self, key: &str) -> Option<&str> {
        let mut markers = self.files.iter().flat_map(|file| &file.markers);
        markers.find_map(|marker| {
            Some(
                marker
                    .text
                    .strip_prefix(key)?
                    .trim_start_matches(':')
                    .strip_prefix('=')?
                    .trim()
                    .trim_matches('"'),
            )
        })
    }

    pub fn types(&self) -> impl Iterator<Item = (Scope<'_>, &Declared)> {
        self.files.iter().flat_map(move |file| {
            file.types.iter().map(move |declared| {
                (
                    Scope {
                        package: self,
                        file,
                    },
                    declared,
                )
            })
        })
    }

    fn get(&self, name: &str) -> Option<(Scope<'_>, &Declared)> {
        let &(file, index) = self.index.get(name)?;
        Some((
            Scope {
                package: self,
                file: &self.files[file],
            },
            &self.files[file].types[index],
        ))
    }
}

fn is_exported_type(declared: &Declared) -> bool {
    declared.name.starts_with(char::is_uppercase) && !matches!(declared.shape, Type::Other)
}

fn is_source(path: &Path) -> bool {
    let name = disk::name_of(path);
    build_tags::is_built_by_name(&name) && !name.starts_with("zz_generated.deepcopy")
}
