//! Checks a bundle's objects for unsupported kinds, duplicates and clashing ServiceAccounts.

use std::collections::HashSet;
use std::fmt::Display;

use crate::check::substitutes;
use crate::check::{Rule, repeats};
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::kube::network::service::Service;
use crate::model::kube::rbac::{Account, Binding};
use crate::model::kube::workload::pod::DEFAULT_ACCOUNT;
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::{OlmVersion, is_known_by_name, is_namesake, scope_of};
use crate::text::source::Placed;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_kinds).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_kinds_of_v0).stops_render(&[OlmVersion::V0]),
    Rule::seen_at_install(check_built_in_kind_clashes),
    Rule::seen_at_install(check_duplicates).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_duplicate_deployments).stops_render(&OlmVersion::BOTH),
    Rule::seen_by_sdk(check_account_clashes),
];

fn check_kinds(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        if scope_of(object.kind_name()).is_none() {
            let kind = object.header().kind();
            let cause = format!("{object} is of a kind that OLM does not install");
            let fix = substitutes::advice(object);
            findings.push(Code::KindUnsupported.at(kind, cause).help(fix));
        }
    }
}

/// Reports PodMonitors, which opm and OLM v1 accept but OLM v0 cannot install.
fn check_kinds_of_v0(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        let kind = object.header().kind();
        if kind == "PodMonitor" {
            let cause = format!("{object} is of a kind for which OLM v0 fails the whole install");
            let fix = "ship a Service and a ServiceMonitor, or have the operator create it";
            findings.push(Code::KindUnsupported.at(kind, cause).help(fix));
        }
    }
}

fn check_built_in_kind_clashes(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let crds = bundle.all::<Crd>();
    let own_groups: HashSet<_> = crds.map(|crd| crd.group().or_empty()).collect();
    for object in &bundle.manifests {
        let group = object.group();
        let kind = object.kind_name();
        if own_groups.contains(group) && is_namesake(group, kind) && is_known_by_name(kind) {
            let cause = format!(
                "{object} is in `{group}`, but OLM v0 goes by the kind alone \
                 and would create a built-in {kind}"
            );
            let fix = "delete the file; a sample belongs in `alm-examples`";
            let api = object.header().api_version();
            let finding = Code::KindUnsupported.at(api, cause).help(fix);
            findings.push(if passes_as_built_in(object) {
                finding.tolerated()
            } else {
                finding
            });
        }
    }
}

/// Whether the API server takes a sample as the built-in kind. Most of those need only a name.
fn passes_as_built_in(sample: &Object) -> bool {
    match sample.kind_name() {
        "Service" => !Service::assume(sample).ports().is_empty(),
        "RoleBinding" | "ClusterRoleBinding" => Binding::assume(sample).role_ref().is_set(),
        _ => true,
    }
}

fn check_duplicates(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let repeated = repeats(&bundle.manifests, |&object| {
        (object.group(), object.kind_name(), object.name())
    });
    for object in repeated {
        findings.push(duplicate(object.name_pos(), object));
    }
}

fn check_duplicate_deployments(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in repeats(bundle.csv().deployments(), |it| it.name()) {
        let name = deployment.name();
        findings.push(duplicate(name, format!("Deployment `{name}`")));
    }
}

fn duplicate(place: impl Placed, object: impl Display) -> Finding {
    Code::ObjectDuplicate
        .at(place, format!("{object} is in the bundle twice"))
        .help("remove one of them")
}

fn check_account_clashes(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let deployments = bundle.csv().deployments();
    let used: HashSet<_> = deployments.iter().map(|it| it.pod().account()).collect();

    for account in bundle.all::<Account>() {
        let name = account.name();
        if name != DEFAULT_ACCOUNT && used.contains(name) {
            let cause = format!(
                "ServiceAccount `{name}` has a file, but OLM creates that account from the CSV"
            );
            let fix = "delete the file; the CSV's `permissions` define the account";
            findings.push(Code::AccountClash.at(account, cause).help(fix));
        }
    }
}
