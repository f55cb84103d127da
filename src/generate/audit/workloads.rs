//! Pods that will not run where the others do, or not as the account that has their rights.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::Ledger;
use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::Kind;
use crate::model::kube::deployment::Deployment;
use crate::model::kube::pod::{DEFAULT_ACCOUNT, Pod, Toleration};
use crate::model::kube::rbac::Binding;

/// A webhook's pods often depend on a helper, which must then be able to run on the same nodes.
pub fn check_scheduling(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    let is_new = |server: &Deployment| {
        let tolerations = server.pod().tolerations();
        let selector = server.pod().node_selector();
        let is_constrained = tolerations.is_set() || selector.is_set();
        is_constrained && seen.insert([tolerations.node().to_json(), selector.node().to_json()])
    };
    let servers = ledger.certificates.served.values().map(|it| it.deployment);
    for server in servers.filter(is_new).take(ENOUGH) {
        for deployment in ledger.facts.objects.all::<Deployment>() {
            let taints = untolerated(deployment.pod(), server.pod());
            if !taints.is_empty() {
                findings.push(scheduled_apart(deployment, "toleration", &taints, server));
            }
            let own = deployment.pod().node_selector();
            let wanted = server.pod().node_selector().keys();
            let labels: Vec<_> = wanted.filter(|key| !own.contains(key)).collect();
            if !labels.is_empty() {
                findings.push(scheduled_apart(
                    deployment,
                    "node selector",
                    &labels,
                    server,
                ));
            }
        }
    }
}

/// The taints that `server` tolerates and `pod` does not.
fn untolerated<'a>(pod: Pod, server: Pod<'a>) -> Vec<&'a str> {
    let mut taints = Vec::new();
    for wanted in server.tolerations() {
        if !pod.tolerations().iter().any(|own| covers(own, wanted)) {
            taints.push(wanted.key().get().unwrap_or("any taint"));
        }
    }
    taints
}

fn covers(own: Toleration, wanted: Toleration) -> bool {
    if !own.effect().is_empty() && own.effect() != wanted.effect() {
        return false;
    }
    if own.operator() == "Exists" {
        return own.key().is_empty() || own.key() == wanted.key();
    }
    wanted.operator() != "Exists" && own.key() == wanted.key() && own.value() == wanted.value()
}

fn scheduled_apart(
    deployment: Deployment,
    what: &str,
    keys: &[&str],
    server: Deployment,
) -> Finding {
    let cause = format!(
        "{deployment} lacks the {what} for {} that the webhooks' {server} has, \
         so it may not run where that does",
        list(keys)
    );
    Code::SchedulingDiffers
        .at(deployment, cause)
        .help("add it there too, or set `scheduling` in `bundlesmith.yaml` for all Deployments")
}

pub fn check_default_account(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let objects = ledger.facts.objects;
    let pods = objects.iter().filter_map(Pod::of_workload);
    let mut used: HashSet<_> = pods.map(Pod::running_account).collect();
    used.extend(ledger.extra_accounts.iter().map(String::as_str));
    let mut idle: Vec<_> = objects.all().flat_map(Binding::subjects).collect();
    idle.retain(|subject| subject.account().is_some_and(|name| !used.contains(name)));

    let has_no_account = |it: &Deployment| it.pod().running_account() == DEFAULT_ACCOUNT;
    for deployment in objects.all().filter(has_no_account).take(ENOUGH) {
        let mut names = IndexSet::new();
        for subject in &idle {
            // An account in another namespace, such as Prometheus', belongs to someone else.
            let name = subject.name().or_empty();
            let is_declared = !objects.named(Kind::ServiceAccount, name).is_empty();
            if is_declared || subject.namespace() == deployment.namespace() {
                names.insert(name);
            }
        }
        if !names.is_empty() {
            let cause = format!(
                "the pods of {deployment} run as `default` and will be refused, \
                 while roles are bound to {}, which nothing runs as",
                list(names)
            );
            let fix = "set `serviceAccountName` in its pod template";
            findings.push(Code::RunsAsDefault.at(deployment, cause).help(fix));
        }
    }
}
