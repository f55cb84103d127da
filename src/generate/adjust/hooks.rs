//! Helm's hooks, which OLM never runs, and the accounts and roles that only they use.

use std::collections::HashSet;

use crate::finding::{Finding, say};
use crate::generate::resolve::permissions::{role_of, subject_account};
use crate::model::kube::{Collection, Kind, Object, ObjectId, pod};
use crate::text::source::Pos;

/// The objects to leave out.
pub fn hooks(
    objects: &Collection,
    extra_accounts: &[String],
    findings: &mut Vec<Finding>,
) -> HashSet<ObjectId> {
    let (hooks, others): (Vec<_>, Vec<_>) = objects.iter().partition(|object| is_hook(object));
    let mut used: HashSet<_> = others
        .iter()
        .filter_map(|object| pod::workload_account(object))
        .collect();
    used.extend(
        extra_accounts
            .iter()
            .map(String::as_str)
            .chain([pod::DEFAULT_ACCOUNT]),
    );
    let accounts: HashSet<_> = hooks
        .iter()
        .filter_map(|hook| pod::workload_account(hook))
        .filter(|name| !used.contains(name))
        .collect();

    let is_theirs = |binding: &&Object| {
        let subjects = binding["subjects"].items();
        !subjects.is_empty()
            && subjects
                .iter()
                .all(|subject| subject_account(subject).is_some_and(|name| accounts.contains(name)))
    };
    let (bindings, kept): (Vec<&Object>, Vec<_>) = others
        .iter()
        .copied()
        .filter(|object| object.kind.is_binding())
        .partition(is_theirs);
    let needed: HashSet<_> = kept
        .iter()
        .filter_map(|binding| role_of(binding, objects))
        .map(|role| role.id)
        .collect();
    let roles = bindings
        .iter()
        .filter_map(|binding| role_of(binding, objects))
        .filter(|role| !needed.contains(&role.id));
    let declared = objects
        .of(Kind::ServiceAccount)
        .filter(|account| accounts.contains(account.name()));
    let helpers: Vec<_> = declared
        .chain(roles)
        .chain(bindings.iter().copied())
        .collect();

    findings.extend(
        helpers
            .iter()
            .map(|helper| say::hook_helper(helper.name_pos(), helper)),
    );
    for hook in &hooks {
        let account = pod::workload_account(hook).filter(|name| accounts.contains(name));
        let finding = if is_test(hook) {
            say::test_hook(hook.name_pos(), hook)
        } else {
            say::hook(hook.name_pos(), hook, moments(hook))
        };
        findings.push(finding.with(account.map(|name| say::hook_account(Pos::NONE, name))));
    }
    hooks
        .iter()
        .chain(&helpers)
        .map(|object| object.id)
        .collect()
}

fn events(object: &Object) -> impl Iterator<Item = &str> {
    object
        .annotation("helm.sh/hook")
        .str()
        .split(',')
        .map(str::trim)
        .filter(|event| !event.is_empty())
}

fn is_test(object: &Object) -> bool {
    events(object).all(|event| event.starts_with("test"))
}

/// Something that runs as a hook, or that exists only for a test. A Secret or ConfigMap is always an ordinary object.
fn is_hook(object: &Object) -> bool {
    let is_ordinary = matches!(object.kind, Kind::Secret | Kind::ConfigMap);
    events(object).next().is_some()
        && (matches!(object.kind_name(), "Job" | "Pod") || (is_test(object) && !is_ordinary))
}

/// "after an install and before a delete"
fn moments(hook: &Object) -> String {
    let moment = |event: &str| match event.split_once('-') {
        Some((when @ ("pre" | "post"), action)) => {
            format!(
                "{} {action} (`{event}`)",
                if when == "pre" { "before" } else { "after" }
            )
        }
        _ => format!("at `{event}`"),
    };
    events(hook).map(moment).collect::<Vec<_>>().join(" or ")
}
