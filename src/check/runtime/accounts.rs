//! Checks that pods run as the ServiceAccount that the bundle grants permissions to.

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::kube::rbac::{Account, Binding, Subject};
use crate::model::kube::workload::pod::DEFAULT_ACCOUNT;
use crate::model::olm::bundle::Bundle;
use crate::model::view::Text;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_deprecated_account_field),
    Rule::seen_at_install(check_default_account),
];

fn check_deprecated_account_field(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let listed: HashSet<_> = csv.all_permissions().map(|it| it.account()).collect();
    for deployment in csv.deployments() {
        let pod = deployment.pod();
        let old = pod.old_account_name();
        if !old.is_empty() && old != pod.account() && !listed.contains(&old) {
            let cause = format!(
                "`serviceAccount: {old}` is not read, so that account's rules stay out of the CSV"
            );
            let fix = "write `serviceAccountName`";
            findings.push(Code::AccountFieldOld.at(old, cause).help(fix));
        }
    }
}

/// Reports Deployments that run as `default` while roles are bound to an unused ServiceAccount.
fn check_default_account(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let used: HashSet<_> = csv
        .deployments()
        .iter()
        .map(|it| it.pod().running_account())
        .collect();
    let mut own: HashSet<_> = bundle.all::<Account>().map(Account::name).collect();
    own.extend(bundle.input.local_accounts.iter().map(String::as_str));

    let subjects = bundle.all().flat_map(Binding::subjects);
    let mut bound: IndexSet<_> = subjects.filter_map(Subject::account).collect();
    bound.retain(|name| own.contains(name) || used.contains(name));
    let listed: IndexSet<_> = csv
        .all_permissions()
        .map(|it| it.account().or_empty())
        .collect();
    // If a Deployment uses one of the CSV's accounts, assume that the others are for operand pods.
    if !listed.iter().any(|name| used.contains(name)) {
        bound.extend(&listed);
    }
    if bound.contains(DEFAULT_ACCOUNT) || listed.contains(DEFAULT_ACCOUNT) {
        return;
    }

    bound.retain(|name| !used.contains(name));
    let workload_accounts = &bundle.input.workload_accounts;
    let are_all_for_workloads = bound.iter().all(|name| workload_accounts.contains(*name));
    for deployment in csv.deployments() {
        if !bound.is_empty() && deployment.pod().running_account() == DEFAULT_ACCOUNT {
            let finding = runs_as_default(deployment.name(), &bound);
            findings.push(finding.harmless_if(are_all_for_workloads));
        }
    }
}

fn runs_as_default(deployment: Text, idle_accounts: &IndexSet<&str>) -> Finding {
    let cause = format!(
        "the pods of Deployment `{deployment}` run as `default` and will be refused, \
         while roles are bound to {}, which nothing runs as",
        list(idle_accounts)
    );
    let fix = "set `serviceAccountName` in its pod template";
    Code::RunsAsDefault.at(deployment, cause).help(fix)
}
