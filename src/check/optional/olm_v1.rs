//! What OLM v1 refuses and OLM v0 does not.

use crate::check::olm::webhooks::{ADMISSION_GROUP, groups};
use crate::check::repeats;
use crate::finding::{Finding, say};
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::bundle::Bundle;

pub fn webhook_rules(bundle: &Bundle, out: &mut Vec<Finding>) {
    let is_guarded = |name: &str| {
        let name = name.to_lowercase();
        [
            "mutatingwebhookconfiguration",
            "validatingwebhookconfiguration",
        ]
        .contains(&name.strip_suffix('s').unwrap_or(&name))
    };
    for (webhook, rule, group) in groups(bundle) {
        if group.str() == "olm.operatorframework.io"
            || (group.str() == ADMISSION_GROUP && rule["resources"].strs().any(is_guarded))
        {
            out.push(say::forbidden_rule(
                group.pos,
                webhook.name(),
                group.str(),
                "OLM v1",
            ));
        }
    }
}

pub fn conversions(bundle: &Bundle, out: &mut Vec<Finding>) {
    let converted = bundle.csv.webhooks().flat_map(|webhook| {
        webhook.0["conversionCRDs"]
            .strs()
            .map(move |crd| (webhook, crd))
    });
    let repeated = repeats(converted, |(_, crd)| *crd);
    out.extend(
        repeated.map(|(webhook, crd)| say::converted_twice(webhook.pos_of("conversionCRDs"), crd)),
    );
}

pub fn api_services(bundle: &Bundle, out: &mut Vec<Finding>) {
    out.extend(
        bundle
            .csv
            .api_services()
            .first()
            .map(|entry| say::v1_api_services(entry.pos)),
    );
}

/// Bundles that break these work under OLM v0, and under v1 with its optional features.
pub fn limits(bundle: &Bundle, out: &mut Vec<Finding>) {
    if !bundle.csv.install_modes().contains(&ALL_NAMESPACES) {
        out.push(say::v1_install_mode(bundle.csv.pos_of("spec.installModes")));
    }
    let needs = bundle
        .csv
        .required()
        .iter()
        .chain(&bundle.metadata.dependencies);
    out.extend(needs.take(1).map(|entry| say::v1_dependencies(entry.pos)));
}
