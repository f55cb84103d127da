//! Decides which CRDs the base CSV lists as owned, and in what order.

use std::collections::{HashMap, HashSet};

use super::entry::EntrySource;
use super::go::{Declared, NamedType, Package, Packages};
use super::kubebuilder::is_root;
use super::marker::{Arguments, Target, read_markers};
use super::wrapping::Wrapping;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Api;
use crate::model::kube::crd::version_rank::VersionRank;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::descriptor::Side;
use crate::model::olm::owned_crd::OwnedCrd;
use crate::project::scaffold::ListedKind;
use crate::text::source::{Placed, Pos};

/// The default `order` of an owned CRD, which sorts it after the CRDs whose markers set one.
const LAST: i64 = i32::MAX as i64;

/// Builds entries for the kinds in `PROJECT` and the base CSV. If `PROJECT` lists no kinds, every
/// Go type with kubebuilder's root marker, except a list type, gets an entry.
pub fn owned_crds<'a>(
    packages: &'a Packages,
    listed: &'a [ListedKind],
    old: &'a [CrdEntry<'a>],
    findings: &mut Vec<Finding>,
) -> Vec<OwnedCrd> {
    let mut list = OwnedList::new(packages, listed, old);
    for package in packages.iter().filter(|package| package.is_api) {
        list.add_package(package, findings);
    }

    for kind in listed {
        if kind.is_own && !list.described.contains(&kind.api()) {
            findings.push(type_not_found(kind.api()));
        }
    }
    list.into_sorted()
}

struct OwnedList<'a> {
    packages: &'a Packages,
    wrapping: Wrapping,
    listed: HashMap<Api<'a>, &'a ListedKind>,
    old: &'a [CrdEntry<'a>],
    old_indexes: HashMap<Api<'a>, usize>,
    /// The kinds that already have an entry in the `built` or `unlisted` field.
    described: HashSet<Api<'a>>,
    built: Vec<Ordered>,
    /// The base CSV's entries for kinds that have a Go type but are not listed in `PROJECT`.
    unlisted: Vec<Ordered>,
}

struct Ordered {
    order: i64,
    entry: OwnedCrd,
}

impl<'a> OwnedList<'a> {
    fn new(packages: &'a Packages, kinds: &'a [ListedKind], old: &'a [CrdEntry<'a>]) -> Self {
        let mut listed = HashMap::new();
        for kind in kinds {
            listed.entry(kind.api()).or_insert(kind);
        }
        let mut old_indexes = HashMap::new();
        for (index, entry) in old.iter().enumerate() {
            old_indexes.entry(entry.api()).or_insert(index);
        }

        OwnedList {
            packages,
            wrapping: Wrapping::of(packages, old),
            listed,
            old,
            old_indexes,
            described: HashSet::new(),
            built: Vec::new(),
            unlisted: Vec::new(),
        }
    }

    fn add_package(&mut self, package: &'a Package, findings: &mut Vec<Finding>) {
        let group = package.marker_value("groupName");
        let version = package
            .marker_value("versionName")
            .unwrap_or(package.name());

        for go_type in package.types() {
            let markers = read_type_markers(go_type.declared, findings);
            check_field_markers(go_type.declared, findings);

            if let Some(group) = group {
                let api = Api {
                    group,
                    version,
                    kind: &go_type.declared.name,
                };
                self.add_type(api, go_type, markers, findings);
            }
        }
    }

    fn add_type(
        &mut self,
        api: Api<'a>,
        go_type: NamedType<'a>,
        markers: Vec<Arguments>,
        findings: &mut Vec<Finding>,
    ) {
        let old_index = self.old_indexes.get(&api).copied();
        let source = EntrySource {
            packages: self.packages,
            wrapping: self.wrapping,
            api,
            go_type,
            markers,
            listed: self.listed.get(&api).copied(),
            old: old_index.map(|index| self.old[index]),
        };

        if self.is_ours_to_build(&source) {
            self.described.insert(api);
            self.built.push(Ordered {
                order: source.order().unwrap_or(LAST),
                entry: source.build(findings),
            });
        } else if let Some(index) = old_index {
            self.described.insert(api);
            self.unlisted.push(Ordered {
                order: index as i64,
                entry: fill_if_bare(self.old[index], &source, findings),
            });
        } else if !source.markers.is_empty() && is_root(go_type.declared) {
            findings.push(kind_unlisted(go_type.declared.markers[0].pos, api));
        }
    }

    fn is_ours_to_build(&self, source: &EntrySource) -> bool {
        if self.listed.is_empty() {
            source.old.is_some() || is_root(source.go_type.declared)
        } else {
            source.listed.is_some()
        }
    }

    fn into_sorted(self) -> Vec<OwnedCrd> {
        let mut all = self.built;
        all.sort_by_cached_key(|it| {
            let entry = it.entry.view();
            let rank = VersionRank::of(entry.version().or_empty());
            (entry.name().to_string(), entry.kind().to_string(), rank)
        });

        // As in operator-sdk, an entry found only in the base CSV uses its index as its `order`.
        for (index, entry) in self.old.iter().enumerate() {
            if !self.described.contains(&entry.api()) {
                all.push(Ordered {
                    order: index as i64,
                    entry: OwnedCrd::copy_of(*entry),
                });
            }
        }
        all.extend(self.unlisted);

        all.sort_by_key(|it| it.order);
        all.into_iter().map(|it| it.entry).collect()
    }
}

fn read_type_markers(declared: &Declared, findings: &mut Vec<Finding>) -> Vec<Arguments> {
    let mut faults = Vec::new();
    let markers = read_markers(&declared.markers, Target::Type, &mut faults);

    // A type with no `spec` field is rarely a custom resource, so errors in its markers only warn.
    if declared.field_tagged(Side::Spec.name()).is_some() {
        findings.extend(faults);
    } else {
        findings.extend(faults.into_iter().map(Finding::tolerated));
    }
    markers
}

/// Reports malformed markers on a struct's fields, even if no custom resource uses the struct.
fn check_field_markers(declared: &Declared, findings: &mut Vec<Finding>) {
    for field in declared.fields() {
        read_markers(&field.markers, Target::Field, findings);
    }
}

/// Fills the base CSV's entry for a kind that `PROJECT` omits, but only if the entry has no details
/// yet. operator-sdk never updates such an entry, so any details are hand-written.
fn fill_if_bare(old: CrdEntry, source: &EntrySource, findings: &mut Vec<Finding>) -> OwnedCrd {
    let built = source.build(&mut Vec::new());
    let mut entry = OwnedCrd::copy_of(old);

    if !entry.has_details() {
        entry.copy_details_of(&built);
    } else if !entry.has_details_of(&built) {
        findings.push(kind_unlisted(old.name(), source.api));
    }
    entry
}

fn kind_unlisted(place: impl Placed, api: Api) -> Finding {
    let cause = format!(
        "the markers of {} `{}` have no effect: `PROJECT` does not list that resource",
        api.kind, api.version
    );
    Code::MarkerIgnored
        .at(place, cause)
        .help("add it to `resources` in `PROJECT`")
}

fn type_not_found(api: Api) -> Finding {
    let cause = format!(
        "`PROJECT` lists {} in `{}/{}`, but no Go type was found for it",
        api.kind, api.group, api.version
    );
    Code::MarkerIgnored
        .at(Pos::NONE, cause)
        .help("check `--apis-dir`, and the package's `+groupName` marker")
}
