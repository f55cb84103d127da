//! `bundle push`: validates a bundle, and publishes it as an image.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::destination::Destination;
use crate::check::run::open_valid;
use crate::disk;
use crate::finding::{Code, Denied, Finding, Outcome, Policy, Report, Severity};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;
use crate::oci::image::{self, Image};
use crate::oci::registry::Transport;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::strays::key_in_file;
use crate::text::source::holds_key_in_file;

/// Returns the image's digest, after its name if it has one. `labels` are added to those of the
/// bundle's metadata.
pub fn push(
    path: &Path,
    to: &Destination,
    labels: &BTreeMap<String, String>,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    to.check_name()?;
    let bundle = open_publishable(path, transport, report)?;
    let packed = pack(&bundle, labels)?;
    Ok(to.publish(&packed, transport)?)
}

fn open_publishable(path: &Path, transport: Transport, report: &mut Report) -> Outcome<Bundle> {
    // A pushed image cannot be taken back, so what is otherwise a warning must be allowed by name.
    report.policy.fall_back_on(Policy {
        deny: vec![Denied::Code(Code::KeyInCsv)],
        ..Policy::default()
    });
    let bundle = open_valid(path, Purpose::Publish, transport, report)?;
    report_other_keys(path, &bundle, report);
    report.check_allow_flags();
    report.stop_on_errors()?;
    Ok(bundle)
}

/// The rules look where keys are usually put. This looks at every byte of the manifests, comments
/// included.
fn report_other_keys(path: &Path, bundle: &Bundle, report: &mut Report) {
    let reported = files_with_reported_keys(report);
    let root = path.to_string_lossy();
    for (file, content) in &bundle.files {
        if !file.starts_with(MANIFESTS) {
            continue;
        }
        let shown = format!("{}/{file}", root.trim_end_matches('/'));
        if !reported.contains(&shown) && holds_key_in_file(content) {
            let place = report.sources.mention(&shown);
            report.add(key_in_file(place, &shown));
        }
    }
}

fn files_with_reported_keys(report: &Report) -> HashSet<String> {
    let mut files = HashSet::new();
    for (_, finding) in report.shown(Severity::Note) {
        if matches!(finding.code, Code::PrivateKey | Code::KeyInCsv)
            && let Some(place) = report.sources.place(finding.pos)
        {
            files.insert(place.file.to_owned());
        }
    }
    files
}

fn pack(bundle: &Bundle, more_labels: &BTreeMap<String, String>) -> Result<Image, Finding> {
    let mut labels = HashMap::new();
    for (key, value) in bundle.metadata.annotations.entries() {
        labels.insert(key.to_owned(), value.str().to_owned());
    }
    labels.extend(more_labels.clone());

    let packed = image::pack(&bundle.files, labels);
    packed.map_err(|error| disk::cannot_write(Path::new("the image"), error))
}
