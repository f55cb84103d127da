//! Lists the files to publish in a catalog image, and reports private keys and unsafe symlinks.

use std::path::{Path, PathBuf};

use super::root::Root;
use super::stream;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::decode::decode;
use crate::oci::image::layer::is_whiteout;
use crate::text::secret::{holds_key_in_file, holds_private_key};
use crate::text::source::{Pos, Quoting, Sources};
use crate::text::yaml::Node;

#[derive(Debug)]
pub struct PublicFile {
    pub path: PathBuf,
    /// The file's path relative to the catalog's folder, with `/` as the separator.
    pub name: String,
}

/// Lists the catalog's files in name order, without strays or files that `.indexignore` excludes.
pub fn list(root: &Root, report: &mut Report) -> Outcome<Vec<PublicFile>> {
    let catalog = &root.folder;
    if disk::is_file(catalog) {
        return Err(not_a_folder(catalog).into());
    }

    let mut files = Vec::new();
    for path in root.list_files()?.files {
        if !disk::lies_within(&path, catalog) {
            let place = report.sources.mention(path.to_string_lossy());
            report.add(leads_outside(place, &path));
        } else if let Some(name) = name_in_image(catalog, &path) {
            files.push(PublicFile { path, name });
        } else {
            let place = report.sources.mention(path.to_string_lossy());
            report.add(unfit_name(place, &path));
        }
    }
    report.stop_if_fatal()?;
    Ok(files)
}

impl PublicFile {
    /// Returns the file's content, and reports an error if it contains a private key.
    pub fn read(&self, root: &Root, report: &mut Report) -> Result<Vec<u8>, Finding> {
        let content = root.read(&self.path)?;
        let text = String::from_utf8_lossy(&content);
        if holds_key_in_file(&content) || holds_folded_key(&text) {
            // Quote placeholder text, since a real line could show part of a wrapped base64 key.
            let line = line_of_key(&text);
            let stand_in = "\n".repeat(line) + "(not shown)";
            let start = report.sources.add(self.path.to_string_lossy(), stand_in);
            let place = start.map_or(Pos::NONE, |start| start + line);
            report.add(holds_a_key(place, &self.path));
        }
        Ok(content)
    }

    /// Parses the file's already validated `content` into blobs. Findings will not quote the text.
    pub fn blobs(&self, content: &[u8], sources: &mut Sources) -> Vec<Node> {
        let text = String::from_utf8_lossy(content).into_owned();
        let Ok(start) = sources.add(self.path.to_string_lossy(), text) else {
            return Vec::new();
        };
        sources.restrict(start, Quoting::Nothing);

        let mut blobs = Vec::new();
        for piece in stream::split(sources.text_from(start), start).unwrap_or_default() {
            if let Ok(mut blob) = piece.parse(&mut Vec::new()) {
                decode(&mut blob);
                blobs.push(blob);
            }
        }
        blobs
    }
}

fn name_in_image(catalog: &Path, path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.strip_prefix(catalog).ok()? {
        parts.push(part.to_str().filter(|name| !is_whiteout(name))?);
    }
    Some(parts.join("/"))
}

/// Whether `text` has a PEM private key, even if YAML line folding has split its `BEGIN` line.
fn holds_folded_key(text: &str) -> bool {
    if !text.contains("-----BEGIN") {
        return false;
    }
    let words: Vec<_> = text.split_whitespace().collect();
    holds_private_key(&words.join(" "))
}

/// The zero-based number of the first line that shows a private key, or 0 if no single line does.
fn line_of_key(text: &str) -> usize {
    let gives_it_away = |line: &str| line.contains("PRIVATE KEY") || holds_private_key(line);
    text.lines().position(gives_it_away).unwrap_or(0)
}

fn not_a_folder(path: &Path) -> Finding {
    let cause = format!("`{}` is a file, and opm serves a folder", path.display());
    Code::Io
        .at(Pos::NONE, cause)
        .help("name the folder that holds the catalog's files")
}

fn holds_a_key(place: Pos, path: &Path) -> Finding {
    let cause = format!(
        "`{}` holds a private key, which anyone who pulls the catalog could read",
        path.display()
    );
    Code::PrivateKey.at(place, cause).help(
        "take it out of the entry and of its bundle, or pass `--allow private-key` if it is only \
         for show",
    )
}

fn leads_outside(place: Pos, path: &Path) -> Finding {
    let cause = format!(
        "`{}` resolves through a symlink to outside the catalog's folder, so it is not published",
        path.display()
    );
    Code::LinkOutside
        .at(place, cause)
        .help("copy the file in, if it is meant for the public, or name it in `.indexignore`")
}

fn unfit_name(place: Pos, path: &Path) -> Finding {
    let cause = format!("`{}` would not keep its name in an image", path.display());
    Code::Io
        .at(place, cause)
        .help("use names in UTF-8 that do not start with `.wh.`")
}
