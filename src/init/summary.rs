//! The text that tells the user what was found, what still differs, and what to do next.

use std::path::Path;

use super::differences::{Change, Difference};

use super::makefile::edits::{Caution, Edit, shell_word};
use super::settings::{Key, Settings};
use super::source::Source;
use super::survey::Survey;
use super::trial::{Manifests, Trial};
use crate::finding::fix::SETTINGS_FILE;
use crate::finding::{Code, Finding, count, list, printable};
use crate::model::olm::claims::{self, Claim};
use crate::model::olm::layout::DOCKERFILE;
use crate::project::base::{self, USUAL_DIR};
use crate::text::secret::without_secrets;

const MOST_FILES: usize = 12;
const MOST_FIELDS: usize = 6;

/// Lines of text. Each is made printable, since most quote something from the project.
#[derive(Default)]
pub struct Summary(String);

impl Summary {
    pub fn into_text(self) -> String {
        self.0
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.0 += &printable(text.as_ref());
        self.0 += "\n";
    }

    fn paragraph(&mut self, first_line: impl AsRef<str>) {
        self.0 += "\n";
        self.line(first_line);
    }

    pub fn found(&mut self, survey: &Survey, trial: &Trial, candidates: &[Source]) {
        let package = &trial.package;
        self.line(format!(
            "Package:  {}, from {}",
            package.name, package.origin
        ));
        self.line(format!("Input:    {}", trial.source));
        let others = candidates.iter().filter(|it| **it != trial.source);
        let others: Vec<_> = others.map(|it| it.path().display()).collect();
        if !others.is_empty() {
            let others = list(others);
            self.line(format!(
                "          not {others}; a flag such as --kustomize-dir chooses"
            ));
        }

        match &survey.committed {
            Some(it) => self.line(format!(
                "Bundle:   {}, version {}",
                it.folder.display(),
                it.version
            )),
            None => {
                self.line("Bundle:   none is committed in the usual places; --bundle names one")
            }
        }
        if !survey.other_bundles.is_empty() {
            let others = list(survey.other_bundles.iter().map(|it| it.display()));
            self.line(format!(
                "          not {others}; --bundle chooses, and `variants` builds several"
            ));
        }
    }

    pub fn settings(&mut self, settings: &Settings) {
        let keys: Vec<_> = settings.keys().map(Key::path).collect();
        self.line(format!("Settings: {}", keys.join(", ")));
        if settings.count_digests() > 0 {
            self.paragraph(
                "Some images in the settings are digests, which do not follow the version.",
            );
            self.line(
                "Write their tags instead and set `useImageDigests: true`, to pin each release.",
            );
        }
    }

    pub fn differences(&mut self, differences: &[Difference]) {
        if differences.is_empty() {
            self.paragraph(
                "These settings give the committed bundle, apart from formatting, `createdAt` \
                 and the builder.",
            );
            return;
        }

        let files = count(differences.len(), "file");
        self.paragraph(format!(
            "Differences from the committed bundle remain in {files}:"
        ));
        for difference in differences.iter().take(MOST_FILES) {
            self.difference(difference);
        }
        self.rest("  ", differences.len(), MOST_FILES);
        self.line(
            "The committed bundle may just be stale. For a difference that is meant, change the \
             input or add `patches`.",
        );
    }

    pub fn pipe_stays(&mut self) {
        self.paragraph(
            "The Makefile renders the input with flags that `input` cannot give, so its pipe \
             stays.",
        );
        self.line(
            "The manifests were not read, so no setting for images or objects was worked out.",
        );
    }

    fn difference(&mut self, difference: &Difference) {
        let file = difference.file.display();
        match &difference.change {
            Change::Added => self.line(format!("  {file}: new")),
            Change::NotGenerated => self.line(format!("  {file}: not generated under this name")),
            Change::Fields(fields) => {
                self.line(format!("  {file}:"));
                for field in fields.iter().take(MOST_FIELDS) {
                    self.line(format!("    {}", without_secrets(field)));
                }
                self.rest("    ", fields.len(), MOST_FIELDS);
            }
        }
    }

    fn rest(&mut self, indent: &str, all: usize, shown: usize) {
        if all > shown {
            self.line(format!("{indent}and {} more", all - shown));
        }
    }

    /// `asked` are the findings of OperatorHub's rules on the listing that has no base.
    pub fn no_base(&mut self, survey: &Survey, package: &str, asked: &[Finding]) {
        let path = base::path(Path::new(USUAL_DIR), package);
        let config = config_flag(survey.request.file);
        self.paragraph(
            "There is no base CSV, which holds the text of the operator's listing. To make one, \
             run:",
        );
        self.line(format!(
            "  bundlesmith generate kustomize manifests{config}"
        ));
        if survey.committed.is_some() {
            self.line(format!("Or copy the committed CSV to {}.", path.display()));
        }
        if !asked.is_empty() {
            self.line("OpenShift's community hub will ask for more than the listing has now:");
        }
        for finding in asked {
            self.line(format!("  - {}", finding.cause));
            // The notes of the other findings only name the checks in OperatorHub's pipeline.
            let is_placeholder = finding.code == Code::ListingPlaceholder;
            for note in finding.notes.iter().filter(|_| is_placeholder) {
                self.line(format!("    {}", note.text));
            }
        }
    }

    pub fn claims(&mut self, open: &[&Claim]) {
        if !open.is_empty() {
            self.0 += "\n";
            for line in claims::request(open) {
                self.line(line);
            }
        }
    }

    pub fn makefile(&mut self, survey: &Survey, source: Option<&Source>, settings: &Settings) {
        let makefile = &survey.makefile;
        let edits = makefile.edits(source, survey.request.file);
        if !makefile.has_calls() {
            self.paragraph(
                "Found no Makefile line that runs `generate bundle`, `generate kustomize \
                 manifests` or `bundle validate`.",
            );
            self.line(
                "Wherever you run them, call bundlesmith instead of operator-sdk, and drop the \
                 pipe into it.",
            );
        } else if edits.is_empty() {
            self.paragraph("The Makefile calls bundlesmith already, and no line needs to change.");
        } else {
            self.paragraph("Change these lines:");
        }
        for edit in &edits {
            self.edit(edit);
        }

        let folder = survey.bundle_folder().display();
        let mut signs = vec![
            format!("{folder}/"),
            DOCKERFILE.to_owned(),
            ".sh".to_owned(),
        ];
        if settings.has(Key::Images) {
            signs.push("edit set image".to_owned());
        }
        let lines = makefile.lines_beside_generation(&signs);
        if !lines.is_empty() {
            self.paragraph(
                "These lines may edit the bundle or its images. Remove those that a setting \
                 replaces:",
            );
        }
        // These lines can be any command, with any credential, so they are not quoted.
        for line in lines {
            self.place(&line.file, line.number);
        }
    }

    fn edit(&mut self, edit: &Edit) {
        let (number, old, new) = edit.changed_lines();
        self.place(&edit.line.file, number);
        self.quote("- ", &old);
        self.quote("+ ", &new);
        for caution in &edit.cautions {
            self.line(match caution {
                Caution::PipeDidMore => {
                    "    This pipe did more than `input` does. If you still need it, keep it \
                     and add `--input-dir -`."
                }
                Caution::OtherInput => {
                    "    This pipe has another input, so it stays. `--input-dir -` reads it \
                     instead of `input`."
                }
                Caution::OtherFolder => {
                    "    This runs in another folder, where the settings are not found. Run it \
                     in this one."
                }
            });
        }
    }

    fn place(&mut self, file: &Path, line: usize) {
        self.line(format!("  {}:{line}", file.display()));
    }

    fn quote(&mut self, mark: &str, text: &str) {
        for line in without_secrets(text).lines() {
            self.line(format!("    {mark}{}", line.trim().replace('\t', " ")));
        }
    }

    /// `errors` is the number of errors that `generate bundle` reports with the new settings.
    pub fn next(&mut self, survey: &Survey, trial: &Trial, errors: usize) {
        let config = config_flag(survey.request.file);
        let version = match &survey.committed {
            Some(committed) => committed.version.to_string(),
            None => "0.1.0".to_owned(),
        };
        self.paragraph(match trial.manifests {
            Manifests::Piped => "Next, pipe the manifests into:",
            Manifests::Read(_) | Manifests::Unrendered => "Next, run:",
        });
        self.line(format!(
            "  bundlesmith generate bundle --version {version}{config}"
        ));
        if errors > 0 {
            let errors = count(errors, "error");
            self.line(format!(
                "It will report {errors} in the manifests, each with its fix."
            ));
        }
    }
}

fn config_flag(file: &Path) -> String {
    if file == Path::new(SETTINGS_FILE) {
        return String::new();
    }
    format!(" --config {}", shell_word(file))
}
