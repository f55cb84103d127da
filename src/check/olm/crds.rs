//! Checks that the CRDs that the CSV lists as owned are exactly the CRDs in the bundle.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::olm::OlmVersion;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_owned_are_shipped).stops_render(&OlmVersion::BOTH),
    Rule::seen_by_sdk(check_shipped_are_owned),
];

fn check_owned_are_shipped(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let mut shipped = HashSet::new();
    for crd in bundle.all::<Crd>() {
        for version in crd.versions() {
            shipped.insert((crd.meta().name(), version.name, crd.kind()));
        }
    }

    for entry in bundle.csv().owned_crds() {
        let name = entry.name();
        let version = entry.version();
        let kind = entry.kind();
        if !shipped.contains(&(name, version, kind)) {
            let cause = format!(
                "the CSV owns `{name}` in `{version}` as kind `{kind}`, \
                 which no CRD in the bundle defines"
            );
            let fix = "add the CRD, or remove the entry";
            findings.push(Code::OwnedCrdMissing.at(name, cause).help(fix));
        }
    }
}

fn check_shipped_are_owned(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let entries = bundle.csv().owned_crds();
    let owned: HashSet<_> = entries.iter().map(CrdEntry::name).collect();

    for crd in bundle.all::<Crd>() {
        let name = crd.name();
        if !owned.contains(name) {
            let cause = format!("CRD `{name}` is in the bundle, but the CSV owns no version of it");
            let fix = "serve one of its versions, or delete the file if it is no longer generated";
            findings.push(Code::CrdNotOwned.at(crd, cause).help(fix));
        }
    }
}
