//! Checks that a bundle's role bindings work in whichever namespace OLM installs the operator.

use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::finding::{Code, Finding, Fix, Safety};
use crate::model::kube::rbac::{Account, Binding, Role, Subject};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::input_facts::InputFacts;
use crate::project::config::changes;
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
        roles.insert(key, rules);
    }

    let servers = csv.servers();
    let serving: HashSet<_> = servers
        .iter()
        .map(|it| it.deployment.pod().account())
        .collect();

    let labelled = bundle
        .all::<Account>()
        .filter(|it| it.has_label_for_others());
    let labelled: HashSet<_> = labelled.map(Account::name).collect();

    for binding in bundle.all::<Binding>() {
        let role_ref = binding.role_ref();
        let shipped = roles.get(&(role_ref.kind().or_empty(), role_ref.name().or_empty()));
        let is_built_in = shipped.is_none() && role_ref.is_built_in();
        let built_in = role_ref.built_in_rules();
        let built_in: Option<Vec<_>> = built_in.map(|it| it.iter().map(Node::to_json).collect());
        let rules = shipped.or(built_in.as_ref());
        for subject in binding.subjects() {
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
            let fix = portable_fix(binding, subject, rules.is_some(), &labelled, &bundle.input);
            let finding = if is_built_in {
                built_in_role_lost(binding, subject)
            } else if shipped.is_some() {
                fixed_namespace(binding, subject).recurring()
            } else {
                role_not_shipped(binding, subject).recurring()
            };
            findings.push(match fix {
                Some(fix) => finding.help(fix),
                None => finding,
            });
        }
    }
}

/// Returns the fix that makes a binding work in any namespace. `None` if it needs the rules of a
/// role that is neither in the bundle nor the same in every cluster. `labelled` are the shipped
/// accounts whose labels may matter.
fn portable_fix(
    binding: Binding,
    subject: Subject,
    are_rules_known: bool,
    labelled: &HashSet<&str>,
    input: &InputFacts,
) -> Option<Fix> {
    let role = binding.role_ref();
    let (sentence, safety) = if binding.needs_cluster_permissions() {
        if !are_rules_known {
            return None;
        }
        let reason = "it grants in every namespace what the Role grants in `kube-system`";
        let safety = Safety::Safe.unless(role.is_auth_reader(), reason).unless(
            labelled.contains(subject.name().or_empty()),
            "OLM then creates the account, without its labels",
        );
        (
            "grant its rules in the CSV, in place of the binding",
            safety,
        )
    } else {
        if !are_rules_known && role.kind() != "ClusterRole" {
            return None;
        }
        let reason = "it grants the role in another namespace than the input does";
        let safety = Safety::Safe.unless(input.foreign_bindings.contains(binding.name()), reason);
        let sentence = "remove the subject's `namespace`, so that it means the binding's own";
        (sentence, safety)
    };
    let is_local = input.may_be_operators(subject.namespace().or_empty());
    let change = is_local.then(|| changes::portable_binding(binding));
    Some(Fix::from(sentence).by(safety, change))
}

fn built_in_role_lost(binding: Binding, subject: Subject) -> Finding {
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
    let fix = format!(
        "add a ClusterRole with the rules that the account needs to the input, and bind that; \
         `kubectl get clusterrole {} -o yaml` shows them",
        role.name()
    );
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
