//! `--alpha-select-external`: a program that gets the bundle's folder and prints its findings as JSON.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::disk::Changes;
use crate::finding::{Finding, say};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// A bundle that came from an image gets a folder for the occasion.
pub fn run_all(
    programs: &[PathBuf],
    bundle: &Bundle,
    origin: &Path,
) -> Result<Vec<Finding>, Finding> {
    let scratch = tempfile::tempdir()
        .map_err(|error| say::cannot_write(Pos::NONE, std::env::temp_dir().display(), error))?;
    let folder = if origin.is_dir() {
        origin.to_owned()
    } else {
        scratch.path().join("bundle")
    };
    if !origin.is_dir() {
        let mut changes = Changes::default();
        for (path, content) in &bundle.files {
            changes.write(folder.join(path), content);
        }
        changes.commit()?;
    }
    Ok(programs
        .iter()
        .map(|program| run(program, &folder))
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}

fn run(program: &Path, folder: &Path) -> Result<Vec<Finding>, Finding> {
    let name = program.display();
    let failed = |cause: String| say::external_failed(Pos::NONE, &name, cause);
    let output = Command::new(program)
        .arg(folder)
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| failed(error.to_string()))?;
    if !output.status.success() {
        return Err(failed(output.status.to_string()));
    }
    let result = Node::from_json(&String::from_utf8_lossy(&output.stdout))
        .map_err(|error| failed(error.to_string()))?;
    let details = |key| {
        field(&result, key)
            .items()
            .iter()
            .map(|entry| field(entry, "detail").str())
    };
    let errors = details("errors").map(|detail| say::external_error(Pos::NONE, &name, detail));
    Ok(errors
        .chain(details("warnings").map(|detail| say::external_warning(Pos::NONE, &name, detail)))
        .collect())
}

/// The protocol is Go's JSON, whose keys match in any case.
fn field<'a>(node: &'a Node, key: &str) -> &'a Node {
    node.entries()
        .find(|(name, _)| name.eq_ignore_ascii_case(key))
        .map_or(&node[key], |(_, value)| value)
}
