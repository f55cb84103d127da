//! Pods that will not run as the account that has their rights.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::Ledger;
use crate::check::runtime::accounts::runs_as_default;
use crate::finding::{ENOUGH, Finding};
use crate::model::kube::Kind;
use crate::model::kube::rbac::Binding;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::pod::{DEFAULT_ACCOUNT, Pod};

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
            findings.push(runs_as_default(deployment.meta().name(), &names));
        }
    }
}
