//! Compares the CRDs of two releases, including each CRD's versions.

use indexmap::IndexSet;

use super::normalize::changed_keys;
use super::pair::{Pair, kept, paired};
use super::{Changes, Level, Rule, schema};
use crate::finding::list;
use crate::model::kube::crd::{Crd, CrdVersion, VersionEntry};
use crate::model::olm::bundle::Bundle;
use crate::model::view::{Any, Dict};

/// Keys of a CRD's spec and versions that are compared separately, so `compare_rest` skips them.
const COMPARED_IN_SPEC: [&str; 4] = ["scope", "versions", "version", "validation"];
const COMPARED_IN_VERSION: [&str; 2] = ["schema", "storage"];

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    for (name, pair) in paired(old.all(), new.all(), Crd::name) {
        let subject = format!("CRD `{name}`");
        match pair {
            Pair::Removed(_) => out.add(Rule::CrdRemoved, &subject, "is removed"),
            Pair::Added(_) => out.add(Rule::CrdAdded, "CRDs", format!("`{name}` is new")),
            Pair::Kept(old, new) => compare_crd(old, new, &subject, out),
        }
    }
}

fn compare_crd(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    if old.object().node == new.object().node {
        return;
    }
    compare_scope(old, new, subject, out);
    compare_kind(old, new, subject, out);
    compare_pruning(old, new, subject, out);
    compare_versions(old, new, subject, out);
    compare_storage(old, new, subject, out);
    compare_rest(old, new, subject, out);
}

pub fn compare_scope(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    let before = old.scope_or_default();
    let after = new.scope_or_default();
    if before != after {
        let text = format!("`spec.scope` changes from `{before}` to `{after}`");
        out.add(Rule::ScopeChanged, subject, text);
    }
}

fn compare_kind(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    let before = old.kind();
    let after = new.kind();
    if before != after {
        let text = format!("`spec.names.kind` changes from `{before}` to `{after}`");
        out.add(Rule::KindChanged, subject, text);
    }
}

fn compare_pruning(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    if !old.prunes_unknown_fields() && new.prunes_unknown_fields() {
        let text = "starts to drop the fields that its schema lacks";
        out.add_at(Level::Review, Rule::FieldRemoved, subject, text);
    }

    let was_pruned = old.is_v1() && old.prunes_unknown_fields();
    if was_pruned && new.preserve_unknown_fields().is_true() {
        let text = "turns on `spec.preserveUnknownFields`, which Kubernetes does not allow";
        out.add(Rule::ImmutableChanged, subject, text);
    }
}

fn compare_versions(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    for (name, pair) in paired(old.versions(), new.versions(), name_of) {
        match pair {
            Pair::Removed(old) if old.served || old.storage => report_removed(old, subject, out),
            Pair::Removed(_) => {
                let text =
                    format!("unserved `{name}` is removed, which fails where it was ever stored");
                out.add_at(Level::Review, Rule::VersionRemoved, subject, text);
            }
            Pair::Added(_) => {
                let text = format!("version `{name}` is new");
                out.add(Rule::VersionAdded, subject, text);
            }
            Pair::Kept(old, new) if old.served && !new.served => {
                let text = format!("version `{name}` is no longer served");
                out.add(Rule::VersionRemoved, subject, text);
            }
            Pair::Kept(before, after) => {
                let comparison = schema::compare(before.schema, after.schema, new);
                comparison.report(&format!("{subject} {name}"), out);
            }
        }
    }
}

pub fn report_removed(version: CrdVersion, subject: &str, out: &mut Changes) {
    let text = format!("version `{}` is removed", version.name);
    out.add(Rule::VersionRemoved, subject, text);
}

pub fn name_of(version: CrdVersion<'_>) -> &str {
    version.name.or_empty()
}

fn compare_storage(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    let before = old.stored_version().map(name_of).unwrap_or_default();
    let after = new.stored_version().map(name_of).unwrap_or_default();
    if before != after {
        let text = format!("stores `{after}` in place of `{before}`");
        out.add(Rule::StorageChanged, subject, text);
    }
}

/// Reports removed subresources, then lists the names of the CRD's other changed keys.
fn compare_rest<'a>(old: Crd<'a>, new: Crd<'a>, subject: &str, out: &mut Changes) {
    let mut version_keys = IndexSet::new();
    let version_name = |entry: VersionEntry<'a>| entry.name().or_empty();
    for (_, old, new) in kept(old.version_entries(), new.version_entries(), version_name) {
        compare_subresources(old, new, subject, out);
        version_keys.extend(changed_keys(old.node(), new.node()));
    }
    version_keys.retain(|key| !COMPARED_IN_VERSION.contains(key));

    let mut keys = changed_keys(old.spec().node(), new.spec().node());
    keys.retain(|key| !COMPARED_IN_SPEC.contains(key));
    keys.extend(version_keys);
    if !keys.is_empty() {
        out.add(Rule::CrdChanged, subject, format!("changes {}", list(keys)));
    }
}

fn compare_subresources(old: VersionEntry, new: VersionEntry, subject: &str, out: &mut Changes) {
    let name = old.name();
    let before: Dict<Any> = old.subresources().read_as();
    let after: Dict<Any> = new.subresources().read_as();
    for subresource in before.keys() {
        if !after.contains(subresource) {
            let text = format!("version `{name}` no longer has the `{subresource}` subresource");
            out.add(Rule::SubresourceRemoved, subject, text);
        }
    }
}
