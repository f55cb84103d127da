//! Removes Helm hooks, which OLM never runs, and the accounts and roles that only the hooks use.

use std::collections::HashSet;

use crate::finding::{Code, Finding};
use crate::model::kube::rbac::Binding;
use crate::model::kube::workload::pod::{DEFAULT_ACCOUNT, Pod};
use crate::model::kube::{Collection, Kind, Object};
use crate::text::source::Pos;

pub fn remove(
    objects: Collection,
    extra_accounts: &[String],
    findings: &mut Vec<Finding>,
) -> Collection {
    let (hooks, others): (Vec<_>, Vec<_>) = objects.iter().partition(|object| is_hook(object));
    if hooks.is_empty() {
        return objects;
    }
    let mut used: HashSet<_> = others.iter().copied().filter_map(account_of).collect();
    used.extend(extra_accounts.iter().map(String::as_str));
    used.insert(DEFAULT_ACCOUNT);
    let mut accounts: HashSet<_> = hooks.iter().copied().filter_map(account_of).collect();
    accounts.retain(|name| !used.contains(name));

    let mut removed = HashSet::new();
    for object in hook_rbac(&objects, &others, &accounts) {
        let cause = format!("{object} is left out: only a Helm hook uses it");
        findings.push(Code::LeftOut.at(object.name_pos(), cause));
        removed.insert(object.id);
    }
    for hook in hooks {
        findings.push(left_out(hook, &accounts));
        removed.insert(hook.id);
    }
    let all = objects.into_objects().into_iter();
    Collection::new(all.filter(|object| !removed.contains(&object.id)))
}

fn account_of(workload: &Object) -> Option<&str> {
    Pod::of_workload(workload).map(Pod::running_account)
}

/// Returns the ServiceAccounts in `accounts`, and the bindings and roles that only they use.
fn hook_rbac<'a>(
    objects: &'a Collection,
    others: &[&'a Object],
    accounts: &HashSet<&str>,
) -> Vec<&'a Object> {
    let is_theirs = |binding: &Binding| {
        let mut names = binding.subjects().iter().map(|subject| subject.account());
        let are_all_theirs = names.all(|name| name.is_some_and(|name| accounts.contains(name)));
        are_all_theirs && !binding.subjects().is_empty()
    };
    let bindings = others.iter().filter_map(|object| object.read_as());
    let (theirs, kept): (Vec<Binding>, Vec<_>) = bindings.partition(is_theirs);
    let needed = kept.iter().filter_map(|binding| binding.role(objects));
    let needed: HashSet<_> = needed.map(|role| role.id()).collect();

    let declared = objects.of(Kind::ServiceAccount);
    let mut hook_rbac: Vec<_> = declared.filter(|it| accounts.contains(it.name())).collect();
    for binding in theirs {
        hook_rbac.push(binding.object());
        if let Some(role) = binding.role(objects)
            && !needed.contains(&role.id())
        {
            hook_rbac.push(role.object());
        }
    }
    hook_rbac
}

fn left_out(hook: &Object, accounts: &HashSet<&str>) -> Finding {
    let finding = if is_test(hook) {
        Code::LeftOut.at(
            hook.name_pos(),
            format!("{hook} is left out: it is a Helm test"),
        )
    } else {
        let moments: Vec<_> = events(hook).map(describe_event).collect();
        let cause = format!(
            "{hook} is left out: OLM runs no Helm hooks, so it will not run {}",
            moments.join(" or ")
        );
        Code::HookDropped.at(hook.name_pos(), cause).help(
            "have the operator do that work, or turn the hook off in the chart's values; \
                 if OLM does it, as for a webhook's certificate, pass `--allow hook-dropped`",
        )
    };
    match account_of(hook) {
        Some(account) if accounts.contains(account) => {
            let note = format!("its account `{account}` goes too, with the roles that only it has");
            finding.note(Pos::NONE, note)
        }
        _ => finding,
    }
}

fn events(object: &Object) -> impl Iterator<Item = &str> {
    let listed = object.meta().annotations().at("helm.sh/hook").or_empty();
    listed
        .split(',')
        .map(str::trim)
        .filter(|event| !event.is_empty())
}

fn is_test(object: &Object) -> bool {
    events(object).all(|event| event.starts_with("test"))
}

/// Whether an object is a Job or Pod with a `helm.sh/hook` annotation, or is part of a Helm test.
/// Secrets and ConfigMaps never count as hooks.
fn is_hook(object: &Object) -> bool {
    if events(object).next().is_none() || matches!(object.kind, Kind::Secret | Kind::ConfigMap) {
        return false;
    }
    matches!(object.kind_name(), "Job" | "Pod") || is_test(object)
}

/// Describes a Helm hook event for a message, as in "after install (`post-install`)".
fn describe_event(event: &str) -> String {
    match event.split_once('-') {
        Some(("pre", action)) => format!("before {action} (`{event}`)"),
        Some(("post", action)) => format!("after {action} (`{event}`)"),
        _ => format!("at `{event}`"),
    }
}
