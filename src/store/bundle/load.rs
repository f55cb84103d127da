//! Parses the files of an existing bundle into a `Bundle`.

use super::credentials::report_credentials;
use super::manifests::read_manifests;
use super::metadata::read_metadata;
use super::strays::take_out_strays;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::{Bundle, EnabledOptions, Files};
use crate::model::olm::draft::Draft;
use crate::model::olm::input_facts::InputFacts;
use crate::text::source::Pos;

/// Why a bundle is being read. This decides which problems are errors and which are only warnings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Validate,
    /// As strict as `Validate`, and also rejects symlinks that point outside the bundle's files.
    Publish,
    /// To show what OLM would install. Each manifest must parse, but other problems are warnings.
    Install,
    /// To read as much as possible. Problems that still leave a usable bundle are only warnings.
    Read,
}

impl Purpose {
    fn tolerates_faulty_metadata(self) -> bool {
        matches!(self, Purpose::Install | Purpose::Read)
    }

    fn tolerates_in_manifests(self, code: Code) -> bool {
        match self {
            Purpose::Validate | Purpose::Publish => false,
            Purpose::Install => !matches!(code, Code::LimitExceeded | Code::YamlSyntax | Code::Io),
            Purpose::Read => code != Code::LimitExceeded,
        }
    }
}

/// Parses a bundle's `files`. `name` is the folder or image that they came from, for findings.
pub fn parse(
    name: &str,
    mut files: Files,
    purpose: Purpose,
    report: &mut Report,
) -> Outcome<Bundle> {
    let mark = report.mark();
    take_out_strays(name, &mut files, purpose, report);
    report_credentials(name, &files, report);
    let metadata = read_metadata(name, &files, report);
    if purpose.tolerates_faulty_metadata() {
        report.tolerate_since(mark, |_| true);
    }

    let mark = report.mark();
    let objects = read_manifests(name, &files, report)?;
    let (csvs, manifests) = objects
        .into_iter()
        .partition(|object| object.kind == Kind::Csv);
    let csv = only_csv(name, csvs, report)?;
    report.tolerate_since(mark, |finding| purpose.tolerates_in_manifests(finding.code));
    report.stop_if_fatal()?;

    let draft = Draft::new(csv);
    draft.view().attribute_parts(report);
    Ok(Bundle {
        origin: name.to_owned(),
        draft,
        manifests,
        samples: Vec::new(),
        input: InputFacts::default(),
        metadata,
        files,
        requested_kube: None,
        other_channels: None,
        choices: EnabledOptions::default(),
    })
}

fn only_csv(name: &str, csvs: Vec<Object>, report: &mut Report) -> Outcome<Object> {
    let mut csvs = csvs.into_iter();
    let Some(first) = csvs.next() else {
        // Stop on earlier errors first, because the CSV may be in a file that failed to parse.
        report.stop_if_fatal()?;
        return Err(no_csv(name).into());
    };
    if let Some(second) = csvs.next() {
        report.add(second_csv(&second, &first));
    }
    Ok(first)
}

fn no_csv(name: &str) -> Finding {
    let cause = format!("`{name}` has no ClusterServiceVersion in `manifests/`");
    Code::NotABundle
        .at(Pos::NONE, cause)
        .help("run `bundlesmith generate bundle`")
}

fn second_csv(second: &Object, first: &Object) -> Finding {
    let cause = format!(
        "ClusterServiceVersion `{}` is the bundle's second, and OLM takes exactly one",
        second.name()
    );
    Code::NotABundle
        .at(second.name_pos(), cause)
        .help("delete the file of the one that is out of date")
        .other_at(first.name_pos())
}
