//! Checks the APIs that a CSV owns or requires. OLM v0 waits forever for an API that is missing.

use std::collections::{HashMap, HashSet};

use super::schema::refused_value;
use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::kube::crd::{Crd, group_in};
use crate::model::kube::syntax::names::Form;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::view::Text;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_owned_are_served),
    Rule::seen_by_sdk(check_required),
    Rule::seen_at_install(check_api_services),
    Rule::seen_at_install(check_api_service_kinds),
];

/// Reports owned CRD versions that are not served. OLM reads only the CSV's last entry for a CRD.
fn check_owned_are_served(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let entries = bundle.csv().owned_crds().iter();
    let last: HashMap<_, _> = entries.map(|it| (it.name(), it.version())).collect();

    for crd in bundle.all::<Crd>() {
        let Some(&owned) = last.get(crd.name()) else {
            continue;
        };
        if crd
            .versions()
            .iter()
            .any(|it| it.name == owned && !it.served)
        {
            let cause = format!(
                "the CSV owns `{}` in `{owned}`, which that CRD does not serve, \
                 so OLM v0 never installs it",
                crd.name()
            );
            let fix = "remove this entry, or set `served: true` for that version";
            findings.push(Code::OwnedCrdMissing.at(owned, cause).help(fix));
        }
    }
}

fn check_required(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    for entry in csv.required_crds() {
        let name = entry.name();
        if group_in(name.or_empty()).is_empty() || !Form::Subdomain.allows(name.or_empty()) {
            let wanted = "the CRD's whole name in lower case, like `widgets.example.com`";
            findings.push(refused_value(name, "name", name, wanted));
        }
        check_version(entry.version(), findings);
    }
    for entry in csv.required_api_services() {
        check_version(entry.version(), findings);
    }
    for api in csv.native_apis() {
        if api.group() == "core" {
            let wanted = "`\"\"`, which is the name of Kubernetes' core group";
            findings.push(refused_value(api.group(), "group", "core", wanted));
        }
        // Skip the version if the group is empty: OLM then accepts a version like `apps/v1`.
        if !api.group().is_empty() {
            check_version(api.version(), findings);
        }
    }
}

fn check_version(version: Text, findings: &mut Vec<Finding>) {
    if version.is_set() && !Form::DnsLabelFromLetter.allows(version.or_empty()) {
        let wanted = "an API's version without its group, like `v1`";
        findings.push(refused_value(version, "version", version, wanted));
    }
}

fn check_api_services(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let names = csv.deployments().iter().map(DeploymentEntry::name);
    let known: HashSet<_> = names.clone().collect();

    for entry in csv.registered_api_services().into_values() {
        let group = entry.group();
        if !Form::Subdomain.allows(group.or_empty()) {
            findings.push(Form::Subdomain.refusal(group, "API group", group));
        }
        check_version(entry.version(), findings);

        if entry.port() > u16::MAX.into() {
            let wanted = "the port that the pod listens on, which is at most 65535";
            findings.push(refused_value(
                entry.container_port(),
                "containerPort",
                entry.port(),
                wanted,
            ));
        }

        let deployment = entry.deployment();
        if !known.contains(&deployment) {
            let cause = format!(
                "API service `{}.{group}` is served by `{deployment}`, \
                 which is not a Deployment of the CSV (it has {})",
                entry.version(),
                list(names.clone())
            );
            let fix = "set `deploymentName` to the Deployment that serves it";
            findings.push(Code::CsvInvalid.at(deployment, cause).help(fix));
        }
    }
}

/// Requires a `kind` on each owned API service: OLM v0 waits until API discovery lists that kind.
fn check_api_service_kinds(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for entry in bundle.csv().api_services() {
        if entry.kind().is_empty() {
            let cause = format!(
                "this entry for API service `{}` has no `kind`, so OLM v0 never finishes the install",
                entry.registered_name()
            );
            let fix = "set `kind` to one that the server lists in discovery";
            findings.push(Code::CsvInvalid.at(entry.kind(), cause).help(fix));
        }
    }
}
