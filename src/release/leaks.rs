//! Keeps private keys and credentials out of what is published.

use std::collections::HashSet;

use crate::check::{self, catalog::leaks};
use crate::finding::{Code, Denied, Finding, Outcome, Policy, Report, Severity};
use crate::model::catalog::BundleBlob;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;
use crate::parallel;
use crate::store::bundle::strays::key_in_file;
use crate::text::secret::holds_key_in_file;

/// Makes errors of the warnings that must not be published, unless the user allows them. A key
/// cannot be taken back, and opm cannot serve a catalog that has a malformed image.
pub fn deny_before_publishing(report: &mut Report) {
    report.policy.fall_back_on(Policy {
        deny: vec![
            Denied::Code(Code::KeyInCsv),
            Denied::Code(Code::ImageMalformed),
        ],
        ..Policy::default()
    });
}

/// Fails unless the bundle passes the default validation rules and contains no private key.
pub fn check_publishable(bundle: &Bundle, report: &mut Report) -> Outcome<()> {
    deny_before_publishing(report);
    report.extend(check::default(bundle));
    scan_files_for_keys(bundle, report);
    report.stop_on_errors()
}

/// Fails if any of these bundle blobs contains a private key or a credential.
pub fn check_bundle_blobs(releases: &[BundleBlob], report: &mut Report) -> Outcome<()> {
    deny_before_publishing(report);
    report.extend(in_bundle_blobs(releases));
    report.stop_on_errors()
}

pub fn in_bundle_blobs(releases: &[BundleBlob]) -> Vec<Finding> {
    let size = |release: &BundleBlob| release.objects_size();
    let findings = parallel::map(releases, size, |release| leaks::check(*release));
    findings.into_iter().flatten().collect()
}

/// Scans the raw bytes of each manifest, comments included, for private keys that have not been
/// reported yet. The validation rules look only at the fields where keys are usually put.
pub fn scan_files_for_keys(bundle: &Bundle, report: &mut Report) {
    let reported = files_with_reported_keys(report);
    for (file, content) in &bundle.files {
        if !file.starts_with(MANIFESTS) {
            continue;
        }
        let shown = format!("{}/{file}", bundle.origin);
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
