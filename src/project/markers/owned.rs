//! The base's list of owned CRDs.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::descriptors::{Fields, arguments};
use super::go::{Declared, Type};
use super::marker::{Arguments, Side, Target, pairs};
use super::packages::{Packages, Scope};
use super::plural::plural_of;
use super::wrapping::Wrapping;
use crate::finding::{Finding, say};
use crate::model::kube::crd;
use crate::project::base::display_name;
use crate::project::scaffold::Api;
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

/// The order of an entry that gives none.
const LAST: i64 = i32::MAX as i64;

/// `apis` are those that `PROJECT` lists. The base's own entries count too, and with no `apis` every root type does.
pub fn owned(
    packages: &Packages,
    apis: &[Api],
    old: &[Node],
    findings: &mut Vec<Finding>,
) -> Vec<Node> {
    let (mut entries, mut unlisted, mut described) = (Vec::new(), Vec::new(), Vec::new());
    let docs = packages
        .iter()
        .flat_map(|package| package.types())
        .map(|(_, declared)| declared.doc.as_str());
    let wrapping = Wrapping::of(docs, old);
    let listed_apis: HashMap<_, _> = apis.iter().rev().map(|api| (api.identity(), api)).collect();
    let old_indexes: HashMap<_, _> = old
        .iter()
        .enumerate()
        .rev()
        .map(|(index, entry)| (identity(entry), index))
        .collect();
    for package in packages.iter().filter(|package| package.is_api) {
        let group = package.setting("groupName");
        let version = package.setting("versionName").unwrap_or(package.name());
        for (scope, declared) in package.types() {
            let mut faults = Vec::new();
            let markers = arguments(&declared.markers, Target::Type, &mut faults);
            // No entry is made from a type without a spec, so its markers cannot spoil one.
            let has_spec =
                matches!(&declared.shape, Type::Struct(fields) if fields.iter().any(is_spec));
            findings.extend(
                faults
                    .into_iter()
                    .map(|fault| if has_spec { fault } else { fault.tolerated() }),
            );
            check_fields(declared, findings);
            let Some(group) = group else { continue };
            let api = Api {
                group: group.into(),
                version: version.into(),
                kind: declared.name.clone(),
                plural: None,
                is_own: true,
            };
            let listed = listed_apis.get(&api.identity()).copied();
            let index = old_indexes.get(&api.identity()).copied();
            if listed.is_some() || index.is_some() || (apis.is_empty() && is_root(declared)) {
                let api = listed.cloned().unwrap_or(api);
                let before = index.map(|index| &old[index]);
                let entry = Entry {
                    packages,
                    scope,
                    declared,
                    api: &api,
                    before,
                    wrapping,
                };
                match index.filter(|_| listed.is_none() && !apis.is_empty()) {
                    Some(index) => {
                        unlisted.push((index as i64, entry.fill_if_bare(&markers, findings)))
                    }
                    None => entries.push(entry.build(&markers, findings)),
                }
                described.push(api);
            } else if !markers.is_empty() && is_root(declared) {
                findings.push(say::kind_unlisted(
                    declared.markers[0].pos,
                    &declared.name,
                    version,
                ));
            }
        }
    }
    let described: HashSet<_> = described.iter().map(Api::identity).collect();
    let missing = apis
        .iter()
        .filter(|api| api.is_own && !described.contains(&api.identity()));
    findings.extend(
        missing.map(|api| say::type_not_found(Pos::NONE, &api.kind, &api.group, &api.version)),
    );
    entries.sort_by_cached_key(|(_, entry)| {
        (
            entry["name"].str().to_owned(),
            entry["kind"].str().to_owned(),
            rank(entry["version"].str()),
        )
    });
    // As in operator-sdk, an entry that only the base lists takes its index as its order.
    let others = (0..)
        .zip(old.iter().cloned())
        .filter(|(_, entry)| !described.contains(&identity(entry)));
    entries.extend(others.chain(unlisted));
    entries.sort_by_key(|(order, _)| *order);
    entries.into_iter().map(|(_, entry)| entry).collect()
}

struct Entry<'a> {
    packages: &'a Packages,
    scope: Scope<'a>,
    declared: &'a Declared,
    api: &'a Api,
    before: Option<&'a Node>,
    wrapping: Wrapping,
}

impl Entry<'_> {
    /// operator-sdk leaves alone an entry that `PROJECT` does not list, so what such an entry describes is the author's.
    fn fill_if_bare(&self, markers: &[Arguments], findings: &mut Vec<Finding>) -> Node {
        let (_, built) = self.build(markers, &mut Vec::new());
        let (old, lists) = (
            self.before.unwrap_or(&built),
            ["resources", "specDescriptors", "statusDescriptors"],
        );
        let mut entry = old.clone();
        if lists.iter().all(|key| old[key].is_empty()) {
            lists
                .iter()
                .for_each(|key| entry.set_or_remove(key, &built[key]));
        } else if lists.iter().any(|key| old[key] != built[key]) {
            findings.push(say::kind_unlisted(
                old.pos_of("name"),
                &self.api.kind,
                &self.api.version,
            ));
        }
        entry
    }

    /// Whatever the markers do not give stays as the base has it.
    fn build(&self, markers: &[Arguments], findings: &mut Vec<Finding>) -> (i64, Node) {
        let Api {
            group,
            version,
            kind,
            ..
        } = self.api;
        let mut merged = Arguments::default();
        markers.iter().for_each(|marker| merged.absorb(marker));
        let mut entry = self
            .before
            .cloned()
            .unwrap_or(map! { "kind": kind, "version": version });
        let plural = resource_path(self.declared).or(self.api.plural.clone());
        if let Some(plural) = plural.or_else(|| {
            self.before
                .is_none()
                .then(|| plural_of(&kind.to_lowercase()))
        }) {
            entry.set("name", format!("{plural}.{group}"));
        }
        let named = markers
            .iter()
            .rev()
            .find_map(|marker| marker.display_name.clone());
        if let Some(name) =
            named.or_else(|| entry["displayName"].is_empty().then(|| display_name(kind)))
        {
            entry.set("displayName", name);
        }
        let text = self
            .wrapping
            .description(&self.declared.doc, Some(&entry["description"]));
        if text != entry["description"] && !entry["description"].is_empty() {
            findings.push(say::description_replaced(entry["description"].pos, kind));
        }
        entry.set_or_remove("description", text);
        merged
            .resources
            .sort_by_cached_key(|it| (it.name.clone(), it.kind.clone(), rank(&it.version)));
        let resources = merged
            .resources
            .iter()
            .map(|it| map! { "kind": &it.kind, "name": &it.name, "version": &it.version });
        if !merged.resources.is_empty() {
            entry.set("resources", resources.collect::<Vec<_>>());
        }
        for side in Side::BOTH {
            let key = format!("{}Descriptors", side.name());
            match Fields::below(self.packages, self.scope, self.declared, side) {
                Some(fields) => entry.set_or_remove(
                    &key,
                    fields.descriptors(side, self.wrapping, entry[&key].items(), findings),
                ),
                None => findings.push(say::limit_exceeded(
                    Pos::NONE,
                    format!("`{kind}` has too many fields to describe"),
                )),
            }
        }
        (merged.order.unwrap_or(LAST), entry)
    }
}

/// A broken marker is reported even where no resource reaches it.
fn check_fields(declared: &Declared, findings: &mut Vec<Finding>) {
    if let Type::Struct(fields) = &declared.shape {
        fields
            .iter()
            .for_each(|field| drop(arguments(&field.markers, Target::Field, findings)));
    }
}

fn is_spec(field: &Declared) -> bool {
    field.tag.split(',').next() == Some(Side::Spec.name())
}

fn identity(entry: &Node) -> [&str; 3] {
    [
        crd::group_in(entry["name"].str()),
        entry["version"].str(),
        entry["kind"].str(),
    ]
}

fn is_root(declared: &Declared) -> bool {
    let is_list = matches!(&declared.shape, Type::Struct(fields) if fields.iter().any(|field| field.name == "Items"));
    let says_root = |text: &str| {
        text.strip_prefix("kubebuilder:object:root")
            .is_some_and(|rest| !rest.contains("false"))
    };
    !is_list
        && declared
            .markers
            .iter()
            .any(|marker| says_root(&marker.text))
}

fn resource_path(declared: &Declared) -> Option<String> {
    let arguments = declared
        .markers
        .iter()
        .filter_map(|marker| pairs(marker.text.strip_prefix("kubebuilder:resource:")?).ok());
    arguments
        .flatten()
        .find(|(key, _)| *key == "path")
        .and_then(|(key, value)| value.text(key).ok())
}

/// Kubernetes' order of versions: stable, beta, then alpha, each from the newest, and then all other names.
fn rank(version: &str) -> impl Ord + use<> {
    let numbers = || {
        let rest = version.strip_prefix('v')?;
        let stages = [("alpha", 0), ("beta", 1)]
            .into_iter()
            .find_map(|(word, stage)| Some((stage, rest.split_once(word)?)));
        let (stage, (major, minor)) = stages.unwrap_or((2, (rest, "0")));
        Some((
            stage,
            major.parse::<u32>().ok()?,
            minor.parse::<u32>().ok()?,
        ))
    };
    (Reverse(numbers()), version.to_owned())
}

#[test]
fn versions_in_order() {
    assert!(
        ["v2", "v1", "v1beta2", "v1beta1", "v3alpha1", "apps/v1"]
            .map(rank)
            .is_sorted()
    );
}
