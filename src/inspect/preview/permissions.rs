//! Collects a bundle's RBAC rules for the preview page, and highlights the risky ones.

use std::collections::HashSet;

use serde::Serialize;

use crate::model::kube::rbac::{Binding, PolicyRule, Role};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::grants::Grants;
use crate::model::view::{List, Text};

/// RBAC verbs that allow privilege escalation. The preview page highlights them.
const SWEEPING_VERBS: [&str; 4] = ["*", "bind", "escalate", "impersonate"];
const SWEEPING_RESOURCES: [&str; 5] = [
    "*",
    "nodes/proxy",
    "pods/exec",
    "secrets",
    "serviceaccounts/token",
];

#[derive(Serialize)]
pub struct Permissions<'a> {
    granted: Vec<Table<'a>>,
    /// The bundle's roles that none of its bindings use. They may be aggregated or bound later.
    unbound: Vec<Table<'a>>,
    /// One sentence for each binding that refers to a role outside the bundle.
    borrowed: Vec<String>,
}

#[derive(Serialize)]
struct Table<'a> {
    heading: String,
    rules: Vec<Rule<'a>>,
}

#[derive(Serialize)]
struct Rule<'a> {
    groups: Vec<Word<'a>>,
    /// The RBAC rule's `resources`, followed by its `nonResourceURLs`.
    resources: Vec<Word<'a>>,
    names: Vec<&'a str>,
    verbs: Vec<Word<'a>>,
}

#[derive(Serialize)]
struct Word<'a> {
    text: &'a str,
    is_sweeping: bool,
}

pub fn of(bundle: &Bundle) -> Permissions<'_> {
    Permissions {
        granted: granted(bundle),
        unbound: unbound_roles(bundle),
        borrowed: borrowed_roles(bundle),
    }
}

fn granted(bundle: &Bundle) -> Vec<Table<'_>> {
    let grants = Grants::of(bundle);
    let mut tables = Vec::new();
    for holder in grants.holders() {
        let rules = grants.rules(holder).iter().copied();
        tables.extend(table(holder.to_string(), rules));
    }
    tables
}

fn unbound_roles(bundle: &Bundle) -> Vec<Table<'_>> {
    let bound: HashSet<_> = bundle.all().map(role_of).collect();
    let mut tables = Vec::new();
    for role in bundle.all::<Role>() {
        if !bound.contains(&name_of(role)) {
            let heading = format!("{}, which the bundle binds to nobody", role.object());
            tables.extend(table(heading, role.rules().iter()));
        }
    }
    tables
}

fn role_of(binding: Binding<'_>) -> (Text<'_>, Text<'_>) {
    (binding.role_ref().kind(), binding.role_ref().name())
}

fn name_of(role: Role<'_>) -> (Text<'_>, Text<'_>) {
    (role.object().header().kind(), role.meta().name())
}

fn borrowed_roles(bundle: &Bundle) -> Vec<String> {
    let shipped: HashSet<_> = bundle.all().map(name_of).collect();
    let mut sentences = Vec::new();
    for binding in bundle.all::<Binding>() {
        let (kind, name) = role_of(binding);
        if !shipped.contains(&(kind, name)) && !binding.subjects().is_empty() {
            let subjects = binding.subjects().iter();
            let subjects = subjects.map(|it| format!("{} `{}`", it.kind(), it.name()));
            let subjects = Vec::from_iter(subjects).join(", ");
            let binding = binding.object();
            sentences.push(format!(
                "{binding} gives the cluster's {kind} `{name}` to {subjects}"
            ));
        }
    }
    sentences
}

fn table<'a>(heading: String, rules: impl Iterator<Item = PolicyRule<'a>>) -> Option<Table<'a>> {
    let rules: Vec<_> = rules.map(rule).collect();
    (!rules.is_empty()).then_some(Table { heading, rules })
}

fn rule(rule: PolicyRule<'_>) -> Rule<'_> {
    let mut resources = words(rule.resources(), &SWEEPING_RESOURCES);
    resources.extend(words(rule.urls(), &["*"]));
    Rule {
        groups: words(rule.groups(), &["*"]),
        resources,
        names: rule.resource_names().strs().collect(),
        verbs: words(rule.verbs(), &SWEEPING_VERBS),
    }
}

fn words<'a>(texts: List<'a, Text<'a>>, sweeping: &[&str]) -> Vec<Word<'a>> {
    let word = |text| Word {
        text,
        is_sweeping: sweeping.contains(&text),
    };
    texts.strs().map(word).collect()
}
