//! Reads a bundle's files from a folder.

use std::path::{MAIN_SEPARATOR, Path};

use super::load::Purpose;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::olm::bundle::Files;
use crate::oci::image::FOLDERS;
use crate::text::source::{INPUT_LIMIT, Pos};

/// Reads a bundle's files. Hidden files and backups are included empty, to be reported later.
pub fn read(root: &Path, purpose: Purpose, report: &mut Report) -> Outcome<Files> {
    if !disk::is_folder(root) {
        return Err(no_such_bundle(root).into());
    }

    let mut files = Files::new();
    let mut bytes_left = INPUT_LIMIT;
    for name in FOLDERS {
        let folder = root.join(name);
        if !disk::is_folder(&folder) {
            continue;
        }

        let paths = disk::files_under(&folder, |path| {
            let inner = path_within(root, path);
            if is_stray(&inner) {
                files.insert(inner, Vec::new());
                return false;
            }
            true
        })?;
        for path in paths {
            if purpose == Purpose::Publish && !stays_inside(root, &path) {
                let place = report.sources.mention(path.to_string_lossy());
                report.add(leads_outside(place, &path));
                continue;
            }
            let content = disk::read_bytes(&path, bytes_left)?;
            bytes_left -= content.len();
            files.insert(path_within(root, &path), content);
        }
    }
    report.stop_if_fatal()?;
    Ok(files)
}

fn path_within(root: &Path, path: &Path) -> String {
    let inner = path.strip_prefix(root).unwrap_or(path);
    inner.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether any component of a path in a bundle is hidden, or is a backup or temporary file.
pub fn is_stray(path: &str) -> bool {
    path.split('/')
        .any(|name| disk::is_hidden(name) || disk::is_leftover(name))
}

/// Whether `path`, with symlinks resolved, is a file that the bundle's image would contain anyway.
fn stays_inside(root: &Path, path: &Path) -> bool {
    let Some(target) = disk::resolved(path) else {
        return false;
    };
    let Some(root) = disk::resolved(root) else {
        return false;
    };
    let Ok(inner) = target.strip_prefix(root) else {
        return false;
    };

    let is_hidden = inner.iter().any(|name| is_stray(&name.to_string_lossy()));
    !is_hidden && FOLDERS.iter().any(|folder| inner.starts_with(folder))
}

pub(super) fn no_such_bundle(path: &Path) -> Finding {
    let cause = format!("there is no folder `{}`", path.display());
    Code::NotABundle
        .at(Pos::NONE, cause)
        .help("name the folder that holds `manifests/` and `metadata/`")
}

pub fn leads_outside(place: Pos, path: &Path) -> Finding {
    let cause = format!(
        "`{}` resolves through a symlink to outside the bundle's own files, so it is not published",
        path.display()
    );
    Code::LinkOutside
        .at(place, cause)
        .help("copy the file in, if it is meant for the public, or remove the link")
}
