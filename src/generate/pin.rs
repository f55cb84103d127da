//! `--use-image-digests`

use crate::finding::{Finding, Outcome, Report};
use crate::model::olm::images;
use crate::model::olm::old_csv::Csv;
use crate::oci::registry::{self, Transport};

pub fn pin(csv: &mut Csv, transport: Transport, report: &mut Report) -> Outcome<()> {
    report.stop_on_errors()?;
    let mut tagged = images::images(csv);
    tagged.retain(|image, _| !image.contains('@'));
    let names: Vec<_> = tagged.keys().map(String::as_str).collect();
    let mut digests = images::Digests::new();
    for ((image, pos), result) in tagged.iter().zip(if names.is_empty() {
        Vec::new()
    } else {
        registry::digests(&names, transport)
    }) {
        match result {
            Ok(digest) => drop(digests.insert(image.clone(), digest)),
            Err(finding) => report.add(Finding {
                pos: *pos,
                ..finding
            }),
        }
    }
    report.stop_on_errors()?;
    images::pin(csv, &digests);
    Ok(())
}
