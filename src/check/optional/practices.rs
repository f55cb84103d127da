//! The `good-practices` validator, which checks the Operator Framework's recommendations.

use super::Values;
use crate::check::operatorhub::bundle::highest_min_kube_version;
use crate::finding::{Code, Finding, Fix, Safety};
use crate::model::kube::crd::schema_descriptions;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::OPENSHIFT_VERSIONS;
use crate::project::config::changes;

const CHANNEL_PREFIXES: [&str; 3] = ["candidate", "fast", "stable"];

pub fn check_requests(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        for container in deployment.pod().containers() {
            if container.requests().is_empty() {
                let name = container.name();
                let cause = format!(
                    "container `{name}` requests no resources, \
                     so a namespace with a quota refuses its pod"
                );
                let fix = "set `resources.requests`";
                findings.push(Code::GoodPractice.at(name, cause).help(fix).recurring());
            }
        }
    }
}

pub fn check_descriptions(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    findings.extend(undescribed_crds(bundle));
}

/// Reports each owned or required CRD that has no description in the CSV.
pub fn undescribed_crds(bundle: &Bundle) -> Vec<Finding> {
    let csv = bundle.csv();
    let of_schema = schema_descriptions(bundle.all());
    let mut findings = Vec::new();
    for entry in csv.owned_crds().iter().chain(csv.required_crds()) {
        if entry.description().is_empty() {
            let name = entry.name();
            let cause = format!("the CSV does not describe `{name}`");
            let key = (name.or_empty(), entry.version().or_empty());
            let fix = if of_schema.contains_key(&key) {
                Fix::from("use the description in the CRD's schema, or write one in the base CSV")
                    .by(Safety::Safe, [changes::describe_from_schemas()])
            } else {
                Fix::from("give its entry in the base CSV a `description`")
            };
            findings.push(Code::GoodPractice.at(name, cause).help(fix).recurring());
        }
    }
    findings
}

pub fn check_csv_name(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let name = csv.name();
    // Skip a CSV with `spec.release`: its name has another format, which a default rule checks.
    if !csv.release().is_empty() {
        return;
    }
    let parts = name.split_once(".v");
    if parts.is_none_or(|(_, version)| semver::Version::parse(version).is_err()) {
        let cause = format!("the CSV's name `{name}` is not of the form `package.v1.2.3`");
        let fix = "pass `--version` to `generate bundle`";
        findings.push(Code::GoodPractice.at(csv, cause).help(fix));
    }
}

pub fn check_channel_names(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let metadata = &bundle.metadata;
    let place = metadata.channels_text().node();
    for name in metadata.channels().chain(metadata.default_channel()) {
        if !CHANNEL_PREFIXES.iter().any(|it| name.starts_with(it)) {
            let cause = format!("channel `{name}` is not named by convention");
            let fix = "start its name with `candidate`, `fast` or `stable`, as in `generate bundle --channels stable`";
            findings.push(Code::GoodPractice.at(place, cause).help(fix).recurring());
        }
    }
}

pub fn check_crd_rights(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    for rule in bundle.csv().all_rules() {
        let is_on_crds = rule.groups().contains("apiextensions.k8s.io")
            && rule.resources().covers("customresourcedefinitions");
        let can_create = rule.verbs().covers("create") || rule.verbs().covers("patch");
        if is_on_crds && can_create {
            let cause = "this rule lets the operator create CRDs, which is OLM's job";
            let fix = "ship the CRDs in the bundle, or depend on their operator";
            findings.push(Code::GoodPractice.at(rule, cause).help(fix));
        }
    }
}

pub fn check_min_kube_version(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let least = bundle.csv().min_kube_version();
    if least.or_empty().trim().is_empty() {
        let cause = "the CSV has no `minKubeVersion`, so OLM installs it on any cluster";
        findings.push(
            Code::CsvAdvice
                .at(least, cause)
                .help(min_kube_version_fix(bundle)),
        );
    }
}

/// Returns advice on `minKubeVersion`, which OperatorHub requires to match the OpenShift range.
fn min_kube_version_fix(bundle: &Bundle) -> String {
    match bundle.metadata.openshift_range().and_then(highest_min_kube_version) {
        Some(highest) => format!(
            "set `spec.minKubeVersion` in the base to {highest}.0 or lower, to match `{OPENSHIFT_VERSIONS}`"
        ),
        None => "set `spec.minKubeVersion` in the base to the oldest version that you support. \
                 OpenShift's community hub then needs a matching `openshiftVersions` in bundlesmith.yaml, such as `v4.15` for 1.28.0"
            .to_owned(),
    }
}
