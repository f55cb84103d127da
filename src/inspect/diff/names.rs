//! Finds names in a new CRD's `spec.names` that the old release's CRDs still hold on the cluster.
//!
//! The API server stores such a CRD but never accepts its names, so OLM waits forever. Any old name
//! in the API group can conflict, even the CRD's own, so a fresh install may still work.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Changes, Rule};
use crate::model::kube::crd::Crd;
use crate::model::olm::bundle::Bundle;

/// A field of a CRD's `spec.names`. The API server accepts all of a field's new names or none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum NameField {
    Plural,
    Singular,
    ShortName,
    Kind,
    ListKind,
}

impl NameField {
    fn describe(self) -> &'static str {
        match self {
            NameField::Plural => "plural",
            NameField::Singular => "singular",
            NameField::ShortName => "short name",
            NameField::Kind => "kind",
            NameField::ListKind => "list kind",
        }
    }
}

fn names_by_field(crd: Crd) -> [(NameField, Vec<String>); 5] {
    let names = crd.names();
    let short_names = names.short_names().strs().map(str::to_owned);
    [
        (NameField::Plural, vec![names.plural().to_string()]),
        (NameField::Singular, vec![crd.singular_or_default()]),
        (NameField::ShortName, short_names.collect()),
        (NameField::Kind, vec![names.kind().to_string()]),
        (NameField::ListKind, vec![crd.list_kind_or_default()]),
    ]
}

/// A name that must be unique in its API group. Kinds and resource names are checked separately.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Name<'a> {
    group: &'a str,
    is_kind: bool,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Slot<'a> {
    crd: &'a str,
    used_as: NameField,
}

type Slots<'a> = BTreeMap<Slot<'a>, BTreeSet<Name<'a>>>;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let held = slots_of(old);
    let wanted = slots_of(new);
    let mut holders = HashMap::new();
    for (slot, names) in &held {
        holders.extend(names.iter().map(|name| (name, slot)));
    }

    let none = BTreeSet::new();
    // Report each pair of CRDs once, because changing a plural makes all other names conflict.
    let mut reported = HashSet::new();
    for (slot, names) in &wanted {
        let own = held.get(slot).unwrap_or(&none);
        for name in names.difference(own) {
            let Some(&holder) = holders.get(name) else {
                continue;
            };
            // A name stays taken if its CRD is dropped (OLM deletes no CRDs) or if two names swap.
            let is_released = wanted
                .get(holder)
                .is_some_and(|next| !next.contains(name) && next.is_disjoint(own));
            if !is_released && reported.insert((slot.crd, holder.crd)) {
                report(slot, name, holder, out);
            }
        }
    }
}

fn slots_of(bundle: &Bundle) -> Slots<'_> {
    let mut slots = Slots::new();
    for crd in bundle.all::<Crd>() {
        for (used_as, texts) in names_by_field(crd) {
            let names = texts.into_iter().map(|text| Name {
                group: crd.group().or_empty(),
                is_kind: matches!(used_as, NameField::Kind | NameField::ListKind),
                text,
            });
            let crd = crd.name();
            slots.insert(Slot { crd, used_as }, names.collect());
        }
    }
    slots
}

fn report(slot: &Slot, name: &Name, holder: &Slot, out: &mut Changes) {
    let text = format!(
        "asks for the {} `{}`, which the server holds as the {} of `{}`",
        slot.used_as.describe(),
        name.text,
        holder.used_as.describe(),
        holder.crd
    );
    out.add(Rule::NameTaken, &format!("CRD `{}`", slot.crd), text);
}
