//! Finds files in a bundle that must not be published: hidden files, backups and private keys.

use std::path::Path;

use super::folder::is_stray;
use super::load::Purpose;
use super::manifests::misplaced_file;
use crate::disk;
use crate::finding::{Code, Finding, Report};
use crate::model::olm::bundle::Files;
use crate::model::olm::layout::MANIFESTS;
use crate::text::secret::holds_key_in_file;
use crate::text::source::Pos;

/// Reports and drops hidden files, backups and key files. `check` finds the keys in `manifests/`.
pub fn take_out_strays(name: &str, files: &mut Files, purpose: Purpose, report: &mut Report) {
    files.retain(|path, content| {
        let holds_key = !path.starts_with(MANIFESTS) && holds_key_in_file(content);
        if !is_stray(path) && !holds_key {
            return true;
        }

        let shown = format!("{name}/{path}");
        let place = report.sources.mention(&shown);
        if !is_stray(path) {
            report.add(key_in_file(place, &shown));
        } else if purpose != Purpose::Publish && may_be_a_manifest(path) {
            report.add(misplaced_file(place, &shown));
        } else {
            report.add(file_left_out(place, &shown));
        }
        false
    });
}

fn may_be_a_manifest(path: &str) -> bool {
    let name = disk::name_of(Path::new(path));
    path.starts_with(MANIFESTS) && !disk::is_leftover(&name)
}

pub fn key_in_file(place: Pos, path: &str) -> Finding {
    let cause =
        format!("`{path}` holds a private key, which anyone who pulls the bundle could read");
    Code::PrivateKey
        .at(place, cause)
        .help("take the key out of the bundle's folder")
}

fn file_left_out(place: Pos, path: &str) -> Finding {
    let cause = format!("`{path}` is hidden or a backup, so it is not part of the bundle");
    Code::FileLeftOut
        .at(place, cause)
        .help("remove it: `bundle push` leaves it out, but `docker build` would publish it")
}
