//! `bundle push`

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::check::run::open_valid;
use crate::finding::{Code, Denied, Finding, Outcome, Policy, Report, Severity, say};
use crate::model::kube::ImageName;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;
use crate::oci::image;
use crate::oci::registry::{self, Transport};
use crate::store::bundle::load::{Purpose, key_in_file};
use crate::text::source::{Pos, holds_key_in_file};

#[derive(Debug)]
pub enum Destination {
    Registry {
        image: String,
    },
    /// The image's name gives only the tag.
    Layout {
        folder: PathBuf,
        image: Option<String>,
    },
}

/// Returns the image's digest, after its name if it has one. `labels` are added to those of the bundle's metadata.
pub fn push(
    path: &Path,
    to: &Destination,
    labels: &BTreeMap<String, String>,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    let name = match to {
        Destination::Registry { image } => Some(image),
        Destination::Layout { image, .. } => image.as_ref(),
    };
    let parse = |name| {
        ImageName::parse(name)
            .filter(|it| it.digest.is_none())
            .ok_or_else(|| say::image_unnamed(Pos::NONE, name))
    };
    let name = name.map(String::as_str).map(parse).transpose()?;
    // A pushed image cannot be taken back, so what is otherwise a warning must be allowed by name.
    report.policy.fall_back_on(Policy {
        deny: vec![Denied::Code(Code::KeyInCsv)],
        ..Policy::default()
    });
    let bundle = open_valid(path, Purpose::Publish, transport, report)?;
    report_other_keys(path, &bundle, report);
    report.stop_on_errors()?;
    let mut all_labels = bundle.metadata.annotations.clone();
    for (key, value) in labels {
        all_labels.set(key, value);
    }
    let packed = image::pack(&bundle.files, &all_labels)
        .map_err(|error| say::cannot_write(Pos::NONE, "the image", error))?;
    match to {
        Destination::Registry { image } => registry::push(image, &packed, transport)?,
        Destination::Layout { folder, .. } => image::write_layout(
            folder,
            &packed,
            name.and_then(|it| it.tag).unwrap_or("latest"),
        )?,
    }
    Ok(name
        .map(|it| format!("{}@", it.repository))
        .unwrap_or_default()
        + &packed.manifest.digest)
}

/// The rules look where keys are usually put. This looks at every byte of the manifests, comments included.
fn report_other_keys(path: &Path, bundle: &Bundle, report: &mut Report) {
    let is_key = |finding: &&Finding| matches!(finding.code, Code::PrivateKey | Code::KeyInCsv);
    let keys = report
        .shown(Severity::Note)
        .into_iter()
        .map(|(_, finding)| finding)
        .filter(is_key);
    let reported: HashSet<_> = keys
        .filter_map(|it| Some(report.sources.place(it.pos)?.file.to_owned()))
        .collect();
    let root = path.to_string_lossy();
    for (file, content) in bundle
        .files
        .iter()
        .filter(|(file, _)| file.starts_with(MANIFESTS))
    {
        let shown = format!("{}/{file}", root.trim_end_matches('/'));
        if !reported.contains(&shown) && holds_key_in_file(content) {
            let pos = report.sources.mention(&shown);
            report.add(key_in_file(pos, &shown));
        }
    }
}
