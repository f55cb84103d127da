//! `config init`: reads a project, and works out its `bundlesmith.yaml`.

mod choice;
mod committed;
mod differences;
mod dockerfile;
mod examples;
mod file;
mod infer;
mod makefile;
mod package;
mod settings;
mod source;
mod survey;
mod trial;
mod versioned;

use std::path::Path;

pub use file::{check_absent, write};
pub use source::Source;

use crate::finding::{Outcome, Report, Severity};
use crate::project::scaffold::{Project, no_package};
use crate::text::yaml::{self, Node, map};

/// What the command line says about the project. The rest is found in the working folder.
pub struct Request<'a> {
    /// The settings file. The paths in the settings are relative to its folder.
    pub file: &'a Path,
    pub source: Option<Source>,
    pub package: Option<String>,
    pub bundle: Option<std::path::PathBuf>,
}

/// Returns the text of the project's settings file.
pub fn propose(request: &Request, report: &mut Report) -> Outcome<String> {
    let found = || {
        source::candidates(&makefile::Makefile::read())
            .into_iter()
            .next()
    };
    let source = request
        .source
        .clone()
        .or_else(found)
        .ok_or_else(source::no_source)?;
    let project = Project::read(&mut report.sources)?;
    let package = project.package(&request.package).ok_or_else(no_package)?;
    let path = file::setting_for(source.path(), request.file);
    let input = Node::default().with(source.key(), path);
    Ok(yaml::write(&map! { "package": package, "input": input }))
}

/// Runs `step`, and reports its errors only if it fails. Its other findings are about the bundle,
/// and `generate bundle` will report them.
fn quietly<T>(report: &mut Report, step: impl FnOnce(&mut Report) -> Outcome<T>) -> Outcome<T> {
    let (value, mut findings) = report.rehearse(None, step);
    if value.is_none() {
        findings.retain(|finding| report.severity(finding) == Severity::Error);
        report.extend(findings);
    }
    let mut values = Report::all_of(vec![value])?;
    Ok(values.remove(0))
}
