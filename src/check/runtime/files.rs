//! Reports manifest file names with characters that Windows and Go modules do not allow.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{MANIFESTS, file_name};

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_names)];

/// Checks only the manifest files that are named after their object, as all generated files are.
fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        let file = file_name(object);
        if let Some(character) = file.chars().find(|&c| ":*?\"<>|".contains(c))
            && bundle.files.contains_key(&format!("{MANIFESTS}/{file}"))
        {
            let cause = format!(
                "the file name `{file}` holds `{character}`, \
                 so it cannot be checked out on Windows or be part of a Go module"
            );
            let finding = Code::FileNameUnportable.at(object.name_pos(), cause);
            findings.push(finding.help("rename the object").recurring());
        }
    }
}
