//! Whether pods get the rights that were meant for them.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use crate::finding::{Code, Finding, list};
use crate::model::kube::pod::DEFAULT_ACCOUNT;
use crate::model::kube::rbac::{Account, Binding, Role, Subject};
use crate::model::kube::suggestion::offer;
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::view::Text;
use crate::text::yaml::Node;

pub fn check_old_field(bundle: &Bundle, findings: &mut Vec<Finding>) {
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

/// No Deployment runs as an account with rights, and yet the bundle gives rights to some.
pub fn check_default_account(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let used: HashSet<_> = csv
        .deployments()
        .iter()
        .map(|it| it.pod().running_account())
        .collect();
    let shipped: HashSet<_> = bundle.all::<Account>().map(Account::name).collect();

    let subjects = bundle.all().flat_map(Binding::subjects);
    let mut bound: IndexSet<_> = subjects.filter_map(Subject::account).collect();
    bound.retain(|name| shipped.contains(name) || used.contains(name));
    let listed: IndexSet<_> = csv
        .all_permissions()
        .map(|it| it.account().or_empty())
        .collect();
    // The CSV's other accounts are for the operator's own workloads, once it has one itself.
    if !listed.iter().any(|name| used.contains(name)) {
        bound.extend(&listed);
    }
    if bound.contains(DEFAULT_ACCOUNT) || listed.contains(DEFAULT_ACCOUNT) {
        return;
    }

    bound.retain(|name| !used.contains(name));
    for deployment in csv.deployments() {
        if !bound.is_empty() && deployment.pod().running_account() == DEFAULT_ACCOUNT {
            findings.push(runs_as_default(deployment.name(), &bound));
        }
    }
}

pub fn runs_as_default(deployment: Text, idle_accounts: &IndexSet<&str>) -> Finding {
    let cause = format!(
        "the pods of Deployment `{deployment}` run as `default` and will be refused, \
         while roles are bound to {}, which nothing runs as",
        list(idle_accounts)
    );
    let fix = "set `serviceAccountName` in its pod template";
    Code::RunsAsDefault.at(deployment, cause).help(fix)
}

/// OLM installs a shipped binding unchanged, with its subjects' namespaces.
pub fn check_fixed_namespaces(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    // The bundle's accounts, each with the rules that the CSV gives it.
    let mut accounts: HashMap<_, HashSet<_>> = HashMap::new();
    let shipped = bundle.all::<Account>().map(Account::name);
    for name in shipped.chain(csv.deployments().iter().map(|it| it.pod().account())) {
        accounts.entry(name).or_default();
    }
    for permission in csv.all_permissions() {
        let rules = accounts.entry(permission.account().or_empty()).or_default();
        rules.extend(permission.rules().iter().map(|rule| rule.node().to_json()));
    }

    let mut shipped_roles = HashMap::new();
    let mut roles = HashMap::new();
    for role in bundle.all::<Role>() {
        let key = (role.object().kind_name(), role.name());
        let rules: Vec<_> = role.rules().iter().map(|it| it.node().to_json()).collect();
        shipped_roles.insert(key, role);
        roles.insert(key, rules);
    }

    let servers = csv.servers();
    let serving: HashSet<_> = servers
        .iter()
        .map(|it| it.deployment.pod().account())
        .collect();

    for binding in bundle.all::<Binding>() {
        let role_ref = binding.role_ref();
        let role_key = (role_ref.kind().or_empty(), role_ref.name().or_empty());
        let shipped = roles.get(&role_key);
        let is_built_in = shipped.is_none() && role_ref.is_built_in();
        let built_in = role_ref.built_in_rules();
        let built_in: Option<Vec<_>> = built_in.map(|it| it.iter().map(Node::to_json).collect());
        let role = shipped.or(built_in.as_ref());
        for (index, subject) in binding.subjects().iter().enumerate() {
            // An account that is not in the bundle belongs to someone else, and stays where it is.
            let Some(granted) = subject.account().and_then(|name| accounts.get(name)) else {
                continue;
            };
            let is_granted_anyway = !granted.is_empty()
                && role.is_some_and(|rules| rules.iter().all(|rule| granted.contains(rule)));
            let is_made_by_olm =
                role_ref.is_for_servers() && serving.contains(subject.name().or_empty());
            // That Role is only in `kube-system`, which the binding leaves.
            let is_lost =
                !subject.namespace().is_empty() || (is_built_in && role_ref.is_auth_reader());
            if !is_lost || is_granted_anyway || is_made_by_olm {
                continue;
            }
            if is_built_in {
                findings.push(built_in_role_lost(csv, binding, subject));
            } else {
                let finding = match shipped_roles.get(&role_key) {
                    Some(role) => {
                        let fix = way_to_any_namespace(bundle, binding, index, subject, *role);
                        fixed_namespace(binding, subject).help(fix)
                    }
                    None => role_not_shipped(binding, subject),
                };
                findings.push(finding.recurring());
            }
        }
    }
}

fn built_in_role_lost(csv: Csv, binding: Binding, subject: Subject) -> Finding {
    let role = binding.role_ref();
    let account = subject.name();
    let why = if role.is_auth_reader() {
        "OLM installs the binding beside the operator, and that Role is in `kube-system`".to_owned()
    } else {
        format!(
            "a CSV cannot refer to a role, and the binding holds only in namespace `{}`",
            subject.namespace()
        )
    };
    let cause = format!(
        "account `{account}` loses the built-in role `{}` of {binding}: {why}",
        role.name()
    );
    let fix = match role.built_in_rules() {
        Some(rules) => offer(
            "grant its rules in the CSV",
            Some(csv.granting(account.or_empty(), rules)),
        ),
        None => format!(
            "add a ClusterRole with the rules that the account needs to the input, and bind that; \
             `kubectl get clusterrole {} -o yaml` shows them",
            role.name()
        ),
    };
    Code::BuiltInRoleLost.at(role.name(), cause).help(fix)
}

fn fixed_namespace(binding: Binding, subject: Subject) -> Finding {
    let account = subject.name();
    let namespace = subject.namespace();
    let cause = format!(
        "{binding} is shipped with account `{account}` in namespace `{namespace}`, \
         so it grants nothing when OLM installs elsewhere"
    );
    Code::BindingFixedNamespace.at(namespace, cause)
}

/// A fix that leaves each right as narrow as it was.
fn way_to_any_namespace(
    bundle: &Bundle,
    binding: Binding,
    index: usize,
    subject: Subject,
    role: Role,
) -> String {
    if binding.is_namespaced() {
        let words = "remove the subject's `namespace`, so that it means the binding's own";
        return offer(words, Some(binding.without_namespace_of(index, subject)));
    }

    // The flag moves the account's RoleBindings too, and `AllNamespaces` would widen those.
    let csv = bundle.csv();
    let namespaced = bundle.all::<Binding>().filter(|it| it.is_namespaced());
    let mut subjects = namespaced.flat_map(Binding::subjects);
    let would_widen = csv.supported_modes().contains(&ALL_NAMESPACES)
        && subjects.any(|other| other.account() == subject.account());
    if !would_widen {
        return "generate with the account in `--extra-service-accounts`, which moves its rules \
                into the CSV"
            .to_owned();
    }
    let rules = role.rules().iter().map(Node::from).collect();
    offer(
        "list the account and this binding under `exclude`, and grant the rules in the CSV",
        Some(csv.granting(subject.name().or_empty(), rules)),
    )
}

fn role_not_shipped(binding: Binding, subject: Subject) -> Finding {
    let account = subject.name();
    let namespace = subject.namespace();
    let cause = format!(
        "{binding} refers to `{}`, which is not in the input, so it is shipped as it is \
         and grants `{account}` nothing outside namespace `{namespace}`",
        binding.role_ref().name()
    );
    let fix = "add a role with the rules that the account needs to the input, and bind that";
    Code::BindingFixedNamespace.at(namespace, cause).help(fix)
}
