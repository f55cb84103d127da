//! `generate bundle` reports each finding that `bundle validate` then gives on its bundle.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

use crate::support::*;

const AS_JSON: [&str; 3] = ["--verbose", "--message-format", "json"];

/// For an input whose folder has no `args`.
const DEFAULT_ARGS: &str = "--package\nan-operator\n--version\n1.0.0";

#[derive(Deserialize)]
struct Findings {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    code: String,
    message: String,
    notes: Vec<String>,
}

/// The code and cause of each finding. A repeat is printed as a note of the first finding, with
/// its place in brackets, and perhaps with only the start of its cause.
fn causes(ran: &Ran) -> Vec<(String, String)> {
    let printed: Findings = serde_json::from_str(&ran.err).expect(&ran.err);
    let mut causes = Vec::new();
    for finding in printed.findings {
        for repeat in finding
            .notes
            .iter()
            .filter_map(|it| it.strip_prefix("also, "))
        {
            let cause = repeat
                .rsplit_once(" (")
                .map_or(repeat, |(cause, _place)| cause);
            causes.push((finding.code.clone(), cause.to_owned()));
        }
        causes.push((finding.code, finding.message));
    }
    causes
}

#[derive(Default)]
struct Tally {
    bundles: usize,
    findings: usize,
    missed: Vec<String>,
}

impl Tally {
    /// Generates a bundle as the input's folder prescribes, and compares the two commands on it.
    fn compare(&mut self, input: &Path, flags: &str) {
        let case = input.parent().unwrap();
        let work = Work::new();
        for (name, text) in files_under(&case.join("before")) {
            work.write(&name, text);
        }
        let args = fs::read_to_string(case.join("args")).unwrap_or(DEFAULT_ARGS.to_owned());
        let mut generate = work.command(
            &format!("generate bundle --manifests --metadata {flags}"),
            fs::read(input).unwrap(),
        );
        let generated = Ran::of(generate.args(args.lines()).args(AS_JSON));
        if generated.code != 0 {
            return;
        }
        let given = causes(&generated);
        let validated = Ran::of(work.command("bundle validate bundle", "").args(AS_JSON));

        self.bundles += 1;
        for (code, cause) in causes(&validated) {
            self.findings += 1;
            let mut of_code = given.iter().filter(|(other, _)| *other == code);
            if !of_code.any(|(_, other)| other.starts_with(&cause) || cause.starts_with(other)) {
                self.missed
                    .push(format!("{} {flags}: {code}: {cause}", input.display()));
            }
        }
    }
}

fn shared_inputs() -> Vec<PathBuf> {
    let shared = PathBuf::from(std::env::var_os("BUNDLESMITH_SHARED").unwrap());
    let mut inputs = Vec::new();
    for entry in WalkDir::new(shared.join("cases")).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.ends_with("input.yaml") || path.ends_with("input-again.yaml") {
            inputs.push(path);
        }
    }
    inputs
}

#[test]
#[ignore = "needs a folder of inputs in BUNDLESMITH_SHARED"]
fn reference_generate_reports_all_that_validate_does() {
    let inputs = shared_inputs();
    let mut tally = Tally::default();
    for input in &inputs {
        tally.compare(input, "");
        tally.compare(input, "--adopt-certs");
    }

    let Tally {
        bundles,
        findings,
        missed,
    } = tally;
    println!(
        "{} inputs gave {bundles} bundles, with {findings} findings",
        inputs.len()
    );
    assert!(
        missed.is_empty(),
        "only validate gave:\n{}",
        missed.join("\n")
    );
    assert!(bundles > inputs.len(), "most inputs gave no bundle");
    assert!(findings > 0, "nothing was compared");
}
