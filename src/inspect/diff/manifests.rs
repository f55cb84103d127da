//! Compares manifests other than the CSV and CRDs. Prints no values, so that Secrets cannot leak.

use std::collections::HashSet;

use super::normalize::equal_when_normalized;
use super::pair::{Pair, paired};
use super::{Changes, Rule};
use crate::finding::list;
use crate::model::kube::fields::immutable::refused_fields;
use crate::model::kube::rbac::{Binding, Role};
use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::{OlmVersion, Scope, scope_of};

const SUBJECT: &str = "Other manifests";

pub fn compare(old: &Bundle, new: &Bundle, olm: OlmVersion, out: &mut Changes) {
    let roles: HashSet<_> = new.all().map(Role::name).collect();
    for (name, pair) in paired(all_but_crds(old), all_but_crds(new), Object::to_string) {
        match pair {
            Pair::Removed(object) if is_deleted(object, old, new, olm) => {
                let text = format!("{name} is removed, so OLM deletes it from the cluster");
                out.add(Rule::ObjectDeleted, SUBJECT, text);
            }
            Pair::Removed(_) => {
                out.add(Rule::ManifestChanged, SUBJECT, format!("{name} is removed"));
            }
            Pair::Added(new) => report(new, "is new", &roles, out),
            Pair::Kept(old, new) => compare_object(old, new, &roles, out),
        }
    }
}

/// Whether the upgrade deletes an object that only the old release ships. OLM v1 deletes them all.
/// Under OLM v0, Kubernetes deletes those that have the old CSV as their owner.
fn is_deleted(object: &Object, old: &Bundle, new: &Bundle, olm: OlmVersion) -> bool {
    match (object.kind, object.kind_name()) {
        (_, kind) if olm == OlmVersion::V1 => scope_of(kind).is_some(),
        // OLM v0 owns the accounts and roles that it makes from the CSV, but not the shipped ones.
        (Kind::ServiceAccount, _) => has_account(old, object) && !has_account(new, object),
        (Kind::Role | Kind::RoleBinding, _) => false,
        // OLM asks the cluster for the scope of this kind, and so does not repeat opm's mistake.
        (_, "VerticalPodAutoscaler") => true,
        (_, kind) => scope_of(kind) == Some(Scope::Namespaced),
    }
}

/// Whether the CSV gives permissions to an account.
fn has_account(bundle: &Bundle, account: &Object) -> bool {
    let mut entries = bundle.csv().all_permissions();
    entries.any(|entry| entry.account() == account.meta().name())
}

/// Reports a changed object. Changing an immutable field is breaking, as OLM only updates in place.
fn compare_object(old: &Object, new: &Object, roles: &HashSet<&str>, out: &mut Changes) {
    let refused = refused_fields(old, new);
    if !refused.is_empty() {
        let text = format!(
            "changes {}, which Kubernetes allows only under a new name",
            list(refused)
        );
        out.add(Rule::ImmutableChanged, &new.to_string(), text);
    }
    if !equal_when_normalized(&old.node, &new.node) {
        report(new, "changes", roles, out);
    }
}

fn all_but_crds(bundle: &Bundle) -> impl Iterator<Item = &Object> {
    let manifests = bundle.manifests.iter();
    manifests.filter(|object| object.kind != Kind::Crd)
}

fn report(object: &Object, change: &str, roles: &HashSet<&str>, out: &mut Changes) {
    if let Some(binding) = object.read_as::<Binding>() {
        let role = binding.role_ref().name();
        // A binding to a role outside the bundle may grant anything, so report a gained permission.
        if !roles.contains(role.or_empty()) {
            let text = format!("{object} {change}, and grants `{role}`");
            out.add(Rule::PermissionGained, SUBJECT, text);
            return;
        }
    }
    out.add(Rule::ManifestChanged, SUBJECT, format!("{object} {change}"));
}
