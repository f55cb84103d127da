//! Checks RBAC rules and subjects, in the bundle's roles and bindings and in the CSV. OLM turns
//! each entry of the CSV's permissions into a ServiceAccount and a role.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::Kind;
use crate::model::kube::rbac::{Binding, PolicyRule, Role};
use crate::model::kube::syntax::names::Form;
use crate::model::olm::Scope;
use crate::model::olm::bundle::Bundle;
use crate::model::view::List;

use super::refusals::Refusals;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_accounts),
    Rule::seen_at_install(check_csv_rules),
];

fn check_accounts(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for permission in bundle.csv().all_permissions() {
        let account = permission.account();
        if !Form::Subdomain.allows(account.or_empty()) {
            findings.push(Form::Subdomain.refusal(account, "ServiceAccount", account));
        }
    }
}

fn check_csv_rules(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    for (permissions, scope) in [
        (csv.permissions(), Scope::Namespaced),
        (csv.cluster_permissions(), Scope::Cluster),
    ] {
        for permission in permissions {
            let owner = format!("the role of account `{}`", permission.account());
            let refusals = &mut Refusals::new(Code::CsvInvalid, owner, findings);
            // Skip a rule without `verbs`, because the check of the CSV's schema reports it.
            for rule in permission.rules().iter().filter(|it| it.verbs().is_set()) {
                check_rule(rule, scope, refusals);
            }
        }
    }
}

pub fn check_role(role: Role, refusals: &mut Refusals) {
    let scope = match role.object().kind {
        Kind::Role => Scope::Namespaced,
        _ => Scope::Cluster,
    };
    for rule in role.rules() {
        check_rule(rule, scope, refusals);
    }
}

fn check_rule(rule: PolicyRule, scope: Scope, refusals: &mut Refusals) {
    if rule.verbs().is_empty() {
        let fix = "list at least one, such as `get`";
        refusals.add(rule.verbs(), "this rule has no `verbs`", fix);
    }
    if !rule.urls().is_empty() {
        check_urls(rule, scope, refusals);
        return;
    }

    if rule.groups().is_empty() {
        let fix = "add `apiGroups`; the core group is `\"\"`";
        refusals.add(rule, "this rule has no `apiGroups`", fix);
    }
    if rule.resources().is_empty() {
        refusals.add(rule, "this rule has no `resources`", "add `resources`");
    }
}

fn check_urls(rule: PolicyRule, scope: Scope, refusals: &mut Refusals) {
    let for_resources = [rule.groups(), rule.resources(), rule.resource_names()];
    if scope == Scope::Namespaced {
        let fault = "`nonResourceURLs` cannot be granted within a namespace";
        let fix = "grant this rule through a ClusterRole and a ClusterRoleBinding";
        refusals.add(rule.urls(), fault, fix);
    } else if !for_resources.into_iter().all(List::is_empty) {
        let fault = "this rule is about both resources and `nonResourceURLs`";
        let fix = "give the URLs a rule of their own, with nothing but `verbs` beside them";
        refusals.add(rule.urls(), fault, fix);
    }
}

pub fn check_binding(binding: Binding, refusals: &mut Refusals) {
    if binding.is_namespaced() {
        return;
    }
    for subject in binding.subjects() {
        if let Some(account) = subject.account()
            && subject.namespace().is_empty()
        {
            let fault = format!("account `{account}` has no `namespace`, and OLM adds none");
            let fix = "name its namespace, or move its rules into the CSV's `clusterPermissions`";
            refusals.add(subject, fault, fix);
        }
    }
}
