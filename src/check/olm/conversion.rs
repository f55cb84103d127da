//! Checks OLM's requirements for conversion webhooks: the install mode, and ownership of the CRDs.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::{ALL_NAMESPACES, OlmVersion};

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_install_mode).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_converted_crds).stops_render(&OlmVersion::BOTH),
];

fn check_install_mode(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let Some(webhook) = csv.webhooks().iter().find(|it| it.is_conversion()) else {
        return;
    };

    let modes = csv.supported_modes();
    if modes != [ALL_NAMESPACES] {
        let place = csv.install_modes();
        let cause = format!(
            "conversion webhook `{}` needs `AllNamespaces` as the only install mode, \
             but the CSV supports {}",
            webhook.name(),
            list(modes)
        );
        let fix = "set `supported: true` for `AllNamespaces` and `false` for the other modes";
        findings.push(Code::ConversionInstallMode.at(place, cause).help(fix));
    }
}

fn check_converted_crds(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let owned: HashSet<_> = csv.owned_crds().iter().map(CrdEntry::name).collect();

    for webhook in csv.webhooks().iter().filter(|it| it.is_conversion()) {
        let name = webhook.name();
        let crds = webhook.converted_crds();
        if crds.is_empty() {
            let cause = format!("conversion webhook `{name}` lists no CRD");
            let fix = "add `conversionCRDs`, or remove the webhook";
            findings.push(Code::ConversionCrd.at(crds, cause).help(fix));
        }

        for crd in crds {
            if !owned.contains(&crd) {
                let cause = format!(
                    "conversion webhook `{name}` converts `{crd}`, which the CSV does not own"
                );
                let fix = "add the CRD with a served version, or remove it from `conversionCRDs`";
                findings.push(Code::ConversionCrd.at(crds, cause).help(fix));
            }
        }
    }
}
