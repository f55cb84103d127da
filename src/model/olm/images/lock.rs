//! Parses and formats the image lock file, which maps image tags to digests.

use std::collections::BTreeMap;

use crate::finding::{Code, Finding};
use crate::model::kube::{ImageName, is_digest, is_image};
use crate::text::yaml::{Node, map};

const FORMAT: i64 = 1;
const FORM: &str = "write `version: 1`, and under `images` lines like `NAME:TAG: sha256:HEX`";

pub type Entries = BTreeMap<String, String>;

/// Validates a parsed lock file, and returns its digests by image. An empty file has no entries.
pub fn read(tree: &Node) -> Result<Entries, Finding> {
    // Check the format version first, because a newer format may have keys that we do not know.
    check_format(&tree["version"])?;
    let images = &tree["images"];
    for (part, name) in [(tree, "the image lock"), (images, "`images`")] {
        if !part.is_map() && !part.is_null() {
            let cause = format!("{name} is {}, not a map", part.type_name());
            return Err(Code::LockInvalid.at(part, cause).help(FORM));
        }
    }
    for (key, value) in tree.entries() {
        if key != "version" && key != "images" {
            let cause = format!("`{key}` is not a key of an image lock");
            return Err(Code::LockInvalid.at(value, cause).help(FORM));
        }
    }
    images.entries().map(read_entry).collect()
}

fn check_format(version: &Node) -> Result<(), Finding> {
    if version.is_null() || version.int() == Some(FORMAT) {
        return Ok(());
    }
    let cause = format!(
        "this bundlesmith reads image locks of format {FORMAT}, not {}",
        version.to_json()
    );
    let fix = format!("upgrade bundlesmith, or write `version: {FORMAT}` if that is a typo");
    Err(Code::LockInvalid.at(version, cause).help(fix))
}

fn read_entry((image, digest): (&str, &Node)) -> Result<(String, String), Finding> {
    if !is_image(image) || ImageName::split(image).digest.is_some() {
        let cause = format!("`{image}` is not an image's name and tag");
        return Err(Code::LockInvalid.at(digest, cause).help(FORM));
    }
    if !is_digest(digest.str()) {
        let cause = format!(
            "`{image}` is locked to {}, which is not a digest",
            digest.to_json()
        );
        let fix = "write `sha256:` and 64 hex digits, or remove the line to have it looked up";
        return Err(Code::LockInvalid.at(digest, cause).help(fix));
    }
    Ok((image.to_owned(), digest.str().to_owned()))
}

/// Builds the YAML tree of a lock file with these entries.
pub fn tree_of(entries: &Entries) -> Node {
    map! { "version": FORMAT, "images": Node::of(entries) }
}

/// Formats a new lock file, with the `version` line first.
pub fn text_of(entries: &Entries) -> String {
    let images = map! { "images": Node::of(entries) };
    format!("version: {FORMAT}\n{}", crate::text::yaml::write(&images))
}
