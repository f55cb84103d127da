//! Gives a container an env var with its pod's namespace, for `$(VAR)` to refer to.

use std::collections::BTreeSet;

use super::container::{Container, Variable};
use crate::text::yaml::{Node, map};

/// The env var that holds the pod's namespace.
const NAMESPACE_VARIABLE: &str = "POD_NAMESPACE";
/// The name to use where the usual one is taken, or where `envFrom` may bring it.
const RARE_NAMESPACE_VARIABLE: &str = "OWN_POD_NAMESPACE";

/// Returns the `valueFrom` of an env var that holds the pod's namespace.
pub fn from_downward_api() -> Node {
    map! { "fieldRef": map! { "fieldPath": "metadata.namespace" } }
}

/// Returns the name for the env var with the pod's namespace. It is none that has another meaning,
/// since a Subscription may override such an env var.
pub fn name_in(container: Container) -> String {
    let variables = container.variables().iter();
    let (fitting, others): (Vec<_>, Vec<_>) = variables.partition(|it| it.holds_own_namespace());
    let taken: BTreeSet<_> = others.iter().map(|it| it.name().or_empty()).collect();

    let is_declared = fitting.iter().any(|it| it.name() == NAMESPACE_VARIABLE);
    let is_usable = is_declared || container.variable_sources().is_empty();
    let usual = is_usable.then_some(NAMESPACE_VARIABLE).into_iter();
    let plain = usual.chain([RARE_NAMESPACE_VARIABLE]).map(str::to_owned);
    let numbered = (2..).map(|number| format!("{RARE_NAMESPACE_VARIABLE}_{number}"));
    let name = plain
        .chain(numbered)
        .find(|name| !taken.contains(name.as_str()));
    name.unwrap_or_default()
}

/// Declares the namespace's env var before any other refers to it, as `$(VAR)` requires.
pub fn declare_first(container: &mut Node, name: &str) {
    let mut variables = container["env"].items().to_vec();
    let reference = format!("$({name})");
    let is_declaration = |it: &Node| Variable::of(it).name() == name;
    let is_use = |it: &Node| Variable::of(it).value().or_empty().contains(&reference);

    let declaration = variables.iter().position(is_declaration);
    let first_use = variables.iter().position(is_use);
    let first_use = first_use.unwrap_or(variables.len());
    let variable = match declaration {
        Some(index) if index < first_use => return,
        Some(index) => variables.remove(index),
        None => map! { "name": name, "valueFrom": from_downward_api() },
    };
    variables.insert(first_use, variable);
    container.set("env", variables);
}
