//! Which files are a catalog's.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::indexignore::{self, IndexIgnore};
use crate::disk;
use crate::finding::{Code, Finding, list};
use crate::text::source::Pos;
use crate::text::yaml;

/// What opm would open in a folder.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// Hidden files, backups and links to folders, on which opm fails. A hidden folder stands for all that is in it.
    pub strays: IndexSet<PathBuf>,
    /// The folders in which a run of ours has, or left, a temporary file.
    pub littered: IndexSet<PathBuf>,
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
    /// One finding for all strays.
    pub fn finding(&self, catalog: &Path, pos: Pos) -> Finding {
        let names = list(
            self.strays
                .iter()
                .map(|path| path.strip_prefix(catalog).unwrap_or(path).display()),
        );
        let cause = format!(
            "opm fails on {names}: it reads everything in a catalog's folder as entries, hidden files too"
        );
        let ignore_file = catalog.join(indexignore::FILE_NAME);
        Code::CatalogStray.at(pos, cause).help(format!(
            "name each on a line of `{}`, or remove it",
            ignore_file.display()
        ))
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
        if path.is_dir() && !path.is_symlink() {
            // A repository holds thousands of files and no catalog, so one stray in it says all.
            return !self.is_in_known_repository(hidden);
        }
        if disk::is_temporary(&name) {
            self.listing.littered.insert(path.with_file_name(""));
        }
        if name == indexignore::FILE_NAME
            || self.is_in_known_repository(hidden)
            || self.ignored.ignores(path)
        {
            return false;
        }
        let is_copy =
            disk::original_of(&name).is_some_and(|original| path.with_file_name(original).exists());
        let is_doubtful = hidden.is_some() || disk::is_leftover(&name);
        let is_stray =
            is_copy || disk::is_temporary(&name) || (is_doubtful && !holds_entries(path));
        let is_empty = path
            .metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
        // We follow a link to a folder, so that a package in it is not declared a second time.
        if (is_stray && !is_empty) || path.is_dir() {
            self.listing
                .strays
                .insert(hidden.unwrap_or(path).to_owned());
        }
        !is_stray
    }

    fn outermost_hidden<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let inside = path.ancestors().take_while(|above| *above != self.catalog);
        inside
            .filter(|above| disk::is_hidden(&disk::name_of(above)))
            .last()
    }

    fn is_in_known_repository(&self, hidden: Option<&Path>) -> bool {
        hidden
            .is_some_and(|folder| folder.ends_with(".git") && self.listing.strays.contains(folder))
    }
}

/// A broken catalog file counts too: passing over it would hide its packages.
fn holds_entries(path: &Path) -> bool {
    let Some(text) = disk::text(path) else {
        return false;
    };
    let mut documents = Vec::new();
    for range in yaml::split(&text) {
        match yaml::parse(&text[range], Pos::NONE) {
            Ok(parsed) => documents.extend(parsed.documents),
            Err(_) => {
                let schemas = [
                    crate::model::catalog::PACKAGE,
                    crate::model::catalog::CHANNEL,
                    crate::model::catalog::BUNDLE,
                ];
                return disk::has_yaml_name(path)
                    && schemas.iter().any(|schema| text.contains(schema));
            }
        }
    }
    documents
        .iter()
        .flat_map(|document| document.entries())
        .any(|(key, _)| key.eq_ignore_ascii_case("schema"))
}
