//! Computes the rules of an aggregated ClusterRole from the input, as a cluster would.

use std::collections::HashSet;

use crate::finding::{Code, Finding, list};
use crate::model::kube::rbac::{PolicyRule, Role};
use crate::model::kube::{Collection, Kind, ObjectView};

/// Returns a role's own rules, then the rules of the input's ClusterRoles that it aggregates.
pub fn effective_rules<'a>(
    role: Role<'a>,
    objects: &'a Collection,
    findings: &mut Vec<Finding>,
) -> Vec<PolicyRule<'a>> {
    let mut rules: Vec<_> = role.rules().iter().collect();
    if role.aggregation().is_empty() {
        return rules;
    }
    let sources = sources_of(role, objects);
    let mut known: HashSet<_> = rules.iter().map(|rule| rule.node().to_json()).collect();
    for rule in sources.iter().flat_map(|source| source.rules()) {
        if known.insert(rule.node().to_json()) {
            rules.push(rule);
        }
    }
    let cause = format!(
        "ClusterRole `{}` is aggregated: the CSV gets the rules of the matching roles in the \
         input ({}), and roles labelled later in a cluster are not picked up",
        role.name(),
        list(sources.iter().map(|source| source.name()))
    );
    let finding = Code::RoleAggregated.at(role.aggregation(), cause);
    findings.push(finding.help("bind the account to the roles that it needs"));
    rules
}

/// Returns the ClusterRoles that the role's `aggregationRule` selects, directly or transitively.
fn sources_of<'a>(role: Role<'a>, objects: &'a Collection) -> Vec<Role<'a>> {
    let mut reached = vec![role];
    let mut seen = HashSet::from([role.id()]);
    let mut next = 0;
    while let Some(aggregate) = reached.get(next) {
        next += 1;
        let selectors = aggregate.aggregated();
        if selectors.is_empty() {
            continue;
        }
        for other in objects.of(Kind::ClusterRole).map(Role::assume) {
            let labels = other.meta().labels();
            let is_selected = selectors.iter().any(|selector| selector.matches(labels));
            if is_selected && seen.insert(other.id()) {
                reached.push(other);
            }
        }
    }
    reached.split_off(1)
}
