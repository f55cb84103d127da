//! Checks that a bundle's role bindings work in whichever namespace OLM installs the operator.

use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::patch::suggestion::offer;
use crate::model::kube::rbac::{Account, Binding, Role, Subject};
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::text::yaml::Node;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_fixed_namespaces)];

/// Reports bindings whose subject has a hard-coded namespace, which OLM does not rewrite.
fn check_fixed_namespaces(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    // Maps each ServiceAccount of the bundle to the RBAC rules that the CSV grants it.
    let mut accounts: HashMap<_, HashSet<_>> = HashMap::new();
    let shipped = bundle.all::<Account>().map(Account::name);
    for name in shipped.chain(csv.deployments().iter().map(|it| it.pod().account())) {
        accounts.entry(name).or_default();
    }
    for permission in csv.all_permissions() {
        let rules = accounts.entry(permission.account().or_empty()).or_default();
        rules.extend(permission.rules().iter().map(|rule| rule.node().to_json()));
    }

    let mut roles = HashMap::new();
    for role in bundle.all::<Role>() {
        let key = (role.object().kind_name(), role.name());
        let rules: Vec<_> = role.rules().iter().map(|it| it.node().to_json()).collect();
        roles.insert(key, (role, rules));
    }

    let servers = csv.servers();
    let serving: HashSet<_> = servers
        .iter()
        .map(|it| it.deployment.pod().account())
        .collect();

    for binding in bundle.all::<Binding>() {
        let role_ref = binding.role_ref();
        let shipped = roles.get(&(role_ref.kind().or_empty(), role_ref.name().or_empty()));
        let is_built_in = shipped.is_none() && role_ref.is_built_in();
        let built_in = role_ref.built_in_rules();
        let built_in: Option<Vec<_>> = built_in.map(|it| it.iter().map(Node::to_json).collect());
        let rules = shipped.map(|(_, rules)| rules).or(built_in.as_ref());
        for (index, subject) in binding.subjects().iter().enumerate() {
            // Skip ServiceAccounts from outside the bundle: their namespace does not depend on OLM.
            let Some(granted) = subject.account().and_then(|name| accounts.get(name)) else {
                continue;
            };
            let is_granted_anyway = !granted.is_empty()
                && rules.is_some_and(|rules| rules.iter().all(|rule| granted.contains(rule)));
            let is_made_by_olm =
                role_ref.is_for_servers() && serving.contains(subject.name().or_empty());
            // The auth reader Role is only in `kube-system`, and OLM moves the binding elsewhere.
            let is_lost =
                !subject.namespace().is_empty() || (is_built_in && role_ref.is_auth_reader());
            if !is_lost || is_granted_anyway || is_made_by_olm {
                continue;
            }
            if is_built_in {
                findings.push(built_in_role_lost(csv, binding, subject));
            } else {
                let finding = match shipped {
                    Some((role, _)) => {
                        let fix = any_namespace_fix(bundle, binding, index, subject, *role);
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
            "a CSV cannot refer to a role, and the binding applies only in namespace `{}`",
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

/// Returns advice that makes a binding work in any namespace without widening its permissions.
fn any_namespace_fix(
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

    // `--extra-service-accounts` also moves the rules of the account's RoleBindings into the CSV,
    // where `AllNamespaces` would make them cluster-wide.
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
