//! Runs the external validators of `--alpha-select-external`. Each is a program that takes the
//! bundle's folder as its argument and prints its findings as JSON.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::disk::{self, Changes, ScratchFolder};
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Runs each external validator. A bundle from an image is first written to a temporary folder.
pub fn run_all(
    programs: &[PathBuf],
    bundle: &Bundle,
    origin: &Path,
) -> Result<Vec<Finding>, Finding> {
    let scratch = ScratchFolder::create()?;
    let mut folder = origin.to_owned();
    if !disk::is_folder(origin) {
        folder = scratch.path().join("bundle");
        write_files(bundle, &folder)?;
    }

    let mut findings = Vec::new();
    for program in programs {
        let result = run(program, &folder)?;
        findings.extend(findings_in(&result, program));
    }
    Ok(findings)
}

fn write_files(bundle: &Bundle, folder: &Path) -> Result<(), Finding> {
    let mut changes = Changes::default();
    for (path, content) in &bundle.files {
        changes.write(folder.join(path), content);
    }
    changes.commit()?;
    Ok(())
}

/// Runs one external validator on the bundle's folder, and returns the JSON that it prints.
fn run(program: &Path, folder: &Path) -> Result<Node, Finding> {
    let output = Command::new(program)
        .arg(folder)
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| validator_failed(program, error))?;
    if !output.status.success() {
        return Err(validator_failed(program, output.status));
    }

    let printed = String::from_utf8_lossy(&output.stdout);
    Node::from_json(&printed).map_err(|error| validator_failed(program, error))
}

fn validator_failed(program: &Path, reason: impl Display) -> Finding {
    let cause = format!("validator `{}` failed: {reason}", program.display());
    Code::Io
        .at(Pos::NONE, cause)
        .help("make it print one JSON result and exit 0")
}

fn findings_in(result: &Node, program: &Path) -> Vec<Finding> {
    let fix = format!("see the validator `{}`", program.display());
    let mut findings = Vec::new();
    for (key, code) in [
        ("errors", Code::ExternalError),
        ("warnings", Code::ExternalWarning),
    ] {
        for entry in field(result, key).items() {
            let detail = field(entry, "detail").str();
            findings.push(code.at(Pos::NONE, detail).help(&fix));
        }
    }
    findings
}

/// Looks up a JSON key case-insensitively, as operator-sdk's Go decoder does.
fn field<'a>(node: &'a Node, key: &str) -> &'a Node {
    for (name, value) in node.entries() {
        if name.eq_ignore_ascii_case(key) {
            return value;
        }
    }
    &node[key]
}
