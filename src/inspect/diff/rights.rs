//! Expands RBAC rules into single permissions, to find those that other rules do not grant.

use std::collections::HashSet;

use crate::model::kube::rbac::PolicyRule;

/// A single RBAC permission: one verb on one resource or non-resource URL.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Right<'a> {
    pub verb: &'a str,
    pub target: Target<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target<'a> {
    /// The API group, or `None` if `resource` is a non-resource URL.
    group: Option<&'a str>,
    resource: &'a str,
    name: Option<&'a str>,
}

/// Returns the permissions that `rules` grant and `others` do not.
pub fn rights_beyond<'a>(rules: &[PolicyRule<'a>], others: &[PolicyRule]) -> Vec<Right<'a>> {
    let same_rules: HashSet<_> = others.iter().map(|rule| rule.node().to_json()).collect();
    let held: HashSet<_> = others.iter().copied().flat_map(rights_of).collect();

    let mut beyond = Vec::new();
    for &rule in rules {
        if same_rules.contains(&rule.node().to_json()) {
            continue;
        }
        for right in rights_of(rule) {
            if !is_covered(right, &held) {
                beyond.push(right);
            }
        }
    }
    beyond
}

fn rights_of(rule: PolicyRule<'_>) -> Vec<Right<'_>> {
    let targets = targets_of(rule);
    let mut rights = Vec::new();
    for verb in rule.verbs().strs() {
        for &target in &targets {
            rights.push(Right { verb, target });
        }
    }
    rights
}

fn targets_of(rule: PolicyRule<'_>) -> Vec<Target<'_>> {
    let mut targets = Vec::new();
    for url in rule.urls().strs() {
        targets.push(Target {
            group: None,
            resource: url,
            name: None,
        });
    }

    let names = if rule.resource_names().is_empty() {
        vec![None]
    } else {
        rule.resource_names().strs().map(Some).collect()
    };
    for group in rule.groups().strs() {
        for resource in rule.resources().strs() {
            for &name in &names {
                targets.push(Target {
                    group: Some(group),
                    resource,
                    name,
                });
            }
        }
    }
    targets
}

/// Whether `held` grants `right`, either exactly or through wildcards.
fn is_covered(right: Right, held: &HashSet<Right>) -> bool {
    let holds = |verb, target| held.contains(&Right { verb, target });
    let resources = right.target.covering_resources();
    let any_group = right.target.group.map(|_| "*");
    for resource in &resources {
        for group in [right.target.group, any_group] {
            for name in [None, right.target.name] {
                let target = Target {
                    group,
                    resource,
                    name,
                };
                if holds(right.verb, target) || holds("*", target) {
                    return true;
                }
            }
        }
    }
    false
}

impl Target<'_> {
    /// Returns every RBAC pattern, exact or with a wildcard, that matches this resource or URL.
    fn covering_resources(self) -> Vec<String> {
        let mut spellings = vec![self.resource.to_owned(), "*".to_owned()];
        if self.group.is_none() {
            let mut prefix = String::new();
            for c in self.resource.chars() {
                prefix.push(c);
                spellings.push(format!("{prefix}*"));
            }
        } else if let Some((_, subresource)) = self.resource.split_once('/') {
            spellings.push(format!("*/{subresource}"));
        }
        spellings
    }

    /// Formats the resource as kubectl does, for example `deployments.apps/scale`.
    pub fn describe(self) -> String {
        let resource = match self.group {
            None | Some("") => self.resource.to_owned(),
            Some(group) => match self.resource.split_once('/') {
                Some((resource, subresource)) => format!("{resource}.{group}/{subresource}"),
                None => format!("{}.{group}", self.resource),
            },
        };
        match self.name {
            Some(name) => format!("{resource} named {name}"),
            None => resource,
        }
    }
}
