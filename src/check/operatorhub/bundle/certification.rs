//! The annotations that Red Hat's certified hub and its marketplace ask of a bundle.

use crate::check::operatorhub::Context;
use crate::finding::{Code, Finding, list};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::claims::{self, PREFIX};
use crate::model::olm::csv::Csv;
use crate::model::olm::metadata::OPENSHIFT_VERSIONS;
use crate::model::olm::openshift::OpenShiftRange;
use crate::text::source::{Pos, Sources};

/// The marketplace's annotations, each with the page of the operator that it must link to.
const MARKETPLACE_LINKS: [(&str, &str); 2] = [
    ("marketplace.openshift.io/remote-workflow", "pricing"),
    ("marketplace.openshift.io/support-workflow", "support"),
];

pub fn check_claims(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    findings.extend(unanswered(csv));

    let required = claims::REQUIRED.iter().map(|it| it.name);
    for name in required.chain(claims::OPTIONAL) {
        let answer = csv.claim(name);
        if answer.is_set() && answer != "true" && answer != "false" {
            let cause = format!("`{PREFIX}{name}` is `{answer}`, which is no answer");
            let fix = "write `\"true\"` or `\"false\"`, in quotes and in lower case";
            findings.push(Code::ClaimUnanswered.at(answer, cause).help(fix));
        }
    }
}

fn unanswered(csv: Csv) -> Option<Finding> {
    let open = csv.unanswered_claims();
    if open.is_empty() {
        return None;
    }
    let names = list(open.iter().map(|it| it.name));
    let cause = format!("the CSV does not answer {names}");
    let fix = "set each to `\"true\"` or `\"false\"` under `csv.annotations` in bundlesmith.yaml; \
               only you can know the answers";
    let mut finding = Code::ClaimUnanswered.at(csv, cause).help(fix);
    for claim in open {
        finding = finding.note(Pos::NONE, claim.to_string());
    }
    Some(finding)
}

pub fn check_openshift_range(bundle: &Bundle, context: &Context, _: &mut Sources) -> Vec<Finding> {
    let annotation = bundle.metadata.openshift_versions();
    let oldest = context.live.iter().flatten().min();
    let cause = match (bundle.metadata.openshift_range(), oldest) {
        (Some(OpenShiftRange::All), _) => format!("the bundle has no `{OPENSHIFT_VERSIONS}`"),
        (None, _) => format!("`{OPENSHIFT_VERSIONS}` is no range of OpenShift versions"),
        // preflight cannot read the outdated list, such as `v4.5,v4.6`.
        _ if annotation.or_empty().contains(',') => {
            format!("`{OPENSHIFT_VERSIONS}` is a list, and must be a range")
        }
        (Some(range), Some(oldest)) if range.last().is_some_and(|it| it < *oldest) => {
            format!("`{annotation}` ends before OpenShift {oldest}, the oldest that has a catalog")
        }
        _ => return Vec::new(),
    };
    let fix = match oldest {
        Some(oldest) => format!(
            "set `openshiftVersions` in bundlesmith.yaml, like `v{oldest}` for that version and later ones"
        ),
        None => format!(
            "set `openshiftVersions` in bundlesmith.yaml, {}",
            OpenShiftRange::FORMS
        ),
    };
    let place = annotation.pos().or(bundle.metadata.package_text().pos());
    vec![Code::OpenShiftVersions.at(place, cause).help(fix)]
}

pub fn check_marketplace_links(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let package = bundle.metadata.package();
    for (key, page) in MARKETPLACE_LINKS {
        let wanted = format!(
            "https://marketplace.redhat.com/en-us/operators/{package}/{page}?utm_source=openshift_console"
        );
        let written = csv.annotation(key);
        if written != wanted.as_str() {
            let cause =
                format!("the marketplace needs `{key}` to link to the package's {page} page");
            let fix = format!("add `{key}: {wanted}` to `csv.annotations` in bundlesmith.yaml");
            let place = written.pos().or(csv.object().name_pos());
            findings.push(Code::PipelineRefuses.at(place, cause).help(fix));
        }
    }
}
