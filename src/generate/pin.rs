//! `--use-image-digests`

use crate::finding::{Finding, Outcome, Report};
use crate::model::olm::draft::Draft;
use crate::model::olm::images::Digests;
use crate::oci::registry::{self, Transport};

pub fn pin(csv: &mut Draft, transport: Transport, report: &mut Report) -> Outcome<()> {
    report.stop_on_errors()?;
    let tagged = csv.view().images_to_pin();
    let mut digests = Digests::new();
    if !tagged.is_empty() {
        let names: Vec<_> = tagged.keys().map(String::as_str).collect();
        let answers = registry::digests(&names, transport);
        for ((image, pos), answer) in tagged.into_iter().zip(answers) {
            match answer {
                Ok(digest) => {
                    digests.insert(image, digest);
                }
                Err(finding) => report.add(Finding { pos, ..finding }),
            }
        }
    }
    report.stop_on_errors()?;
    csv.pin(&digests);
    Ok(())
}
