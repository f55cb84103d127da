//! Checks the permissions of operand ServiceAccounts: those that the CSV lists for workloads that
//! the operator creates, and that none of the CSV's own Deployments run as.

use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::rbac::PolicyRule;
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_promotion)];

/// Reports operand accounts whose namespaced `permissions` become cluster-wide: in `AllNamespaces`
/// mode, both OLM versions turn each entry into a ClusterRole, which only the operator needs.
fn check_promotion(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    if !csv.supported_modes().contains(&ALL_NAMESPACES) {
        return;
    }
    let deployments = csv.deployments().iter();
    let operators: HashSet<_> = deployments.map(|it| it.pod().running_account()).collect();

    let mut cluster_wide: HashMap<_, HashSet<_>> = HashMap::new();
    for permission in csv.cluster_permissions() {
        let rules = permission.rules().iter().map(|rule| rule.node().to_json());
        cluster_wide
            .entry(permission.account())
            .or_default()
            .extend(rules);
    }

    for permission in csv.permissions() {
        let account = permission.account();
        if operators.contains(account.or_empty()) {
            continue;
        }
        let held = cluster_wide.entry(account).or_default();
        let widens =
            |rule: &PolicyRule| !has_only_use_verb(*rule) && !held.contains(&rule.node().to_json());
        if let Some(rule) = permission.rules().iter().find(widens) {
            let cause = format!(
                "under `{ALL_NAMESPACES}`, OLM grants the namespaced rules of ServiceAccount \
                 `{account}` in the whole cluster, though no Deployment of the CSV runs as it"
            );
            let fix = "ship the account with its Role and RoleBinding: leave it out of \
                       `--extra-service-accounts`, and remove the `namespace` of the binding's \
                       subject; if it needs the rules everywhere, use a ClusterRoleBinding";
            findings.push(Code::RoleWidened.at(rule, cause).help(fix).recurring());
        }
    }
}

/// Whether a rule's only verb is `use`. That is checked only for an account's own pods, which are
/// in its own namespace, so granting it cluster-wide gives no more access.
fn has_only_use_verb(rule: PolicyRule) -> bool {
    rule.verbs().strs().all(|verb| verb == "use")
}
