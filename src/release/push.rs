//! `bundle push`: validates a bundle, and publishes it as an image.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::destination::Destination;
use super::leaks;
use crate::disk;
use crate::finding::{Finding, Outcome, Report};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::NO_VERSION;
use crate::oci::image::{self, Image};
use crate::oci::registry::Transport;
use crate::project::config::Fill;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open_folder;

/// Publishes the bundle, with its annotations and `labels` as the image's labels. Returns
/// `repository@digest`, or only the digest for an unnamed image.
pub fn push(
    path: &Path,
    to: &Destination,
    mut labels: BTreeMap<String, String>,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    to.check_name()?;
    let bundle = open_publishable(path, report)?;
    report.check_allow_flags();
    report.stop_on_errors()?;
    labels.fill(&bundle.csv().version().unwrap_or(NO_VERSION));
    let packed = pack(&bundle, labels)?;
    Ok(to.publish(&packed, transport)?)
}

/// Opens a bundle's folder, and fails unless it is valid and holds no secret.
pub fn open_publishable(path: &Path, report: &mut Report) -> Outcome<Bundle> {
    let bundle = open_folder(path, Purpose::Publish, report)?;
    leaks::check_publishable(&bundle, report)?;
    Ok(bundle)
}

pub fn pack(bundle: &Bundle, more_labels: BTreeMap<String, String>) -> Result<Image, Finding> {
    let mut labels = HashMap::new();
    for (key, value) in bundle.metadata.annotations.entries() {
        labels.insert(key.to_owned(), value.str().to_owned());
    }
    labels.extend(more_labels);

    let packed = image::pack(&bundle.files, labels);
    packed.map_err(|error| disk::cannot_write(Path::new("the image"), error))
}
