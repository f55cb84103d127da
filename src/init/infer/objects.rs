//! Infers which accounts, objects and files the bundle has.

use std::collections::{BTreeSet, HashSet};

use super::Comparison;
use crate::init::committed::Committed;
use crate::init::settings::{Key, Settings};
use crate::init::trial::Built;
use crate::model::kube::{Kind, Object};
use crate::model::olm::csv::Csv;
use crate::model::olm::layout::MANIFESTS;

pub fn add_accounts(comparison: Comparison, settings: &mut Settings) {
    settings.set_list(Key::ExtraServiceAccounts, extra_accounts(comparison));
}

/// Drops the accounts that the input has no rules for. A script must have added theirs.
pub fn drop_idle_accounts(comparison: Comparison, settings: &mut Settings) {
    let permissions = comparison.built_csv().all_permissions();
    let granting = permissions.filter(|it| !it.rules().is_empty());
    let active: HashSet<_> = granting.map(|it| it.account().or_empty()).collect();

    let mut extra = extra_accounts(comparison);
    extra.retain(|account| active.contains(account));
    settings.set_list(Key::ExtraServiceAccounts, extra);
}

fn extra_accounts(comparison: Comparison<'_>) -> BTreeSet<&str> {
    &accounts(comparison.committed_csv()) - &accounts(comparison.plain.bundle.csv())
}

fn accounts(csv: Csv<'_>) -> BTreeSet<&str> {
    let permissions = csv.all_permissions();
    permissions.map(|it| it.account().or_empty()).collect()
}

pub fn exclude(comparison: Comparison, settings: &mut Settings) {
    let committed: HashSet<_> = comparison.committed.bundle.objects().map(pattern).collect();
    let mut excluded = BTreeSet::new();
    for object in &comparison.built.bundle.manifests {
        // A CRD that the committed bundle lacks is nearly always a new API, which must be shipped.
        if object.kind != Kind::Crd && !committed.contains(&pattern(object)) {
            excluded.insert(pattern(object));
        }
    }
    settings.set_list(Key::Exclude, excluded);
}

pub fn keep(comparison: Comparison, settings: &mut Settings) {
    settings.set_list(
        Key::Keep,
        kept_files(comparison.committed, comparison.built),
    );
}

/// Names the committed files whose objects are not generated. A file whose object is generated
/// under another name is not among them, because the bundle would then hold that object twice.
pub fn kept_files<'a>(committed: &'a Committed, built: &Built) -> BTreeSet<&'a str> {
    let generated: HashSet<_> = built.bundle.objects().map(pattern).collect();
    let mut kept = BTreeSet::new();
    let mut repeated = BTreeSet::new();
    for (name, object) in committed.manifests() {
        let is_overwritten = built
            .bundle
            .files
            .contains_key(&format!("{MANIFESTS}/{name}"));
        if is_overwritten || generated.contains(&pattern(object)) {
            repeated.insert(name);
        } else {
            kept.insert(name);
        }
    }
    &kept - &repeated
}

fn pattern(object: &Object) -> String {
    format!("{}/{}", object.kind_name(), object.name())
}
