//! Checks a CRD's `versions`, their deprecation warnings, and `preserveUnknownFields`.

use super::refusal;
use crate::check::{Rule, repeats};
use crate::finding::Finding;
use crate::model::kube::crd::Crd;
use crate::model::kube::syntax::names::is_dns_label_from_letter;
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_versions),
    Rule::seen_by_sdk(check_deprecation_warnings),
    Rule::seen_by_sdk(check_pruning),
];

const LONGEST_WARNING: usize = 256;

fn check_versions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let versions = crd.versions();
        let mut refuse =
            |place, wanted| findings.push(refusal(crd, place, "spec.versions", wanted));

        if versions.iter().filter(|version| version.storage).count() != 1 {
            refuse(
                crd.version_entries().pos(),
                "a list with exactly one `storage: true`",
            );
        }
        for version in repeats(&versions, |version| version.name) {
            refuse(version.name.pos(), "a list of different names");
        }
        for version in &versions {
            if !is_dns_label_from_letter(version.name.or_empty()) {
                refuse(version.name.pos(), "a list of names such as `v1beta1`");
            }
            if crd.is_v1() && !version.schema.is_schema() {
                refuse(version.name.pos(), "a list in which each has a schema");
            }
        }
    }
}

fn check_deprecation_warnings(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let is_printable = |c: char| c == ' ' || !(c.is_control() || c.is_whitespace());
    for crd in bundle.all::<Crd>() {
        for version in crd.version_entries() {
            let warning = version.deprecation_warning();
            let Some(text) = warning.get() else {
                continue;
            };
            let wanted = if !version.deprecated().is_true() {
                "left out, unless the version has `deprecated: true`"
            } else if text.is_empty() || text.len() > LONGEST_WARNING {
                "from 1 to 256 bytes long"
            } else if !text.chars().all(is_printable) {
                "one line of printable characters, with no line break at its end"
            } else {
                continue;
            };
            findings.push(refusal(crd, warning, "deprecationWarning", wanted));
        }
    }
}

fn check_pruning(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let flag = crd.preserve_unknown_fields();
        // A v1beta1 CRD preserves unknown fields unless it says otherwise.
        let preserves = flag.get().unwrap_or(!crd.is_v1());
        if preserves {
            let wanted =
                "`false`; set `x-kubernetes-preserve-unknown-fields` in the schema instead";
            findings.push(refusal(crd, flag, "spec.preserveUnknownFields", wanted));
        }
    }
}
