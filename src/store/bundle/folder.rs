//! The files of a bundle in a folder.

use std::path::{Path, PathBuf};

use super::load::{FOLDERS, Purpose};
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report, say};
use crate::model::olm::bundle::Files;
use crate::text::source::{INPUT_LIMIT, Pos};

/// What is no part of the bundle is listed without content, so that it can be reported.
pub fn read(root: &Path, purpose: Purpose, report: &mut Report) -> Outcome<Files> {
    if !root.is_dir() {
        return Err(say::no_such_bundle(Pos::NONE, root.display()).into());
    }
    let inner = |path: &Path| {
        let inside = path.strip_prefix(root).unwrap_or(path);
        inside
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    };
    let mut files = Files::new();
    let mut room = INPUT_LIMIT;
    for folder in FOLDERS
        .map(|folder| root.join(folder))
        .iter()
        .filter(|folder| folder.is_dir())
    {
        let is_wanted = |path: &Path| {
            let is_stray = is_stray(&inner(path));
            if is_stray {
                files.insert(inner(path), Vec::new());
            }
            !is_stray
        };
        for path in disk::files_under(folder, is_wanted)? {
            if purpose == Purpose::Publish && !stays_inside(root, &path) {
                let pos = report.sources.mention(path.to_string_lossy());
                report.add(leads_outside(pos, &path));
                continue;
            }
            let content = disk::read_bytes(&path, room)?;
            room -= content.len();
            files.insert(inner(&path), content);
        }
    }
    report.stop_if_fatal().map(|()| files)
}

/// Whether a path within a bundle is hidden, or is something that an editor left.
pub fn is_stray(path: &str) -> bool {
    path.split('/')
        .any(|name| disk::is_hidden(name) || disk::is_leftover(name))
}

/// Whether a file, behind any links, is one that the bundle's image would hold anyway.
fn stays_inside(root: &Path, path: &Path) -> bool {
    let behind = || -> Option<PathBuf> {
        Some(
            path.canonicalize()
                .ok()?
                .strip_prefix(root.canonicalize().ok()?)
                .ok()?
                .to_owned(),
        )
    };
    behind().is_some_and(|inner| {
        let is_hidden = inner.iter().any(|name| is_stray(&name.to_string_lossy()));
        !is_hidden && FOLDERS.iter().any(|folder| inner.starts_with(folder))
    })
}

fn leads_outside(pos: Pos, path: &Path) -> Finding {
    let cause = format!(
        "a link leads `{}` outside the bundle's own files, so it is not published",
        path.display()
    );
    Code::LinkOutside
        .at(pos, cause)
        .help("copy the file in, if it is meant for the public, or remove the link")
}
