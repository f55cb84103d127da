//! Builds one owned-CRD entry from a Go type, keeping the base CSV's values that no marker sets.

use super::descriptors::merge_descriptors;
use super::fields::Fields;
use super::go::{NamedType, Packages};
use super::kubebuilder::marked_plural;
use super::marker::Arguments;
use super::plural::plural_of;
use super::wrapping::Wrapping;
use crate::finding::{Code, Finding, common};
use crate::model::kube::crd::Api;
use crate::model::kube::crd::version_rank::VersionRank;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::descriptor::Side;
use crate::model::olm::owned_crd::OwnedCrd;
use crate::project::display_name::display_name;
use crate::project::scaffold::ListedKind;
use crate::text::source::Pos;

/// The inputs for one owned-CRD entry: the Go type, its markers, `PROJECT` and the base CSV.
pub struct EntrySource<'a> {
    pub packages: &'a Packages,
    pub wrapping: Wrapping,
    pub api: Api<'a>,
    pub go_type: NamedType<'a>,
    pub markers: Vec<Arguments>,
    /// The kind's entry in the `PROJECT` file, if any.
    pub listed: Option<&'a ListedKind>,
    /// The kind's existing owned-CRD entry in the base CSV, if any.
    pub old: Option<CrdEntry<'a>>,
}

impl EntrySource<'_> {
    /// Returns the markers' `order` argument, which positions the CRD in the list of owned CRDs.
    pub fn order(&self) -> Option<i64> {
        Arguments::merged(&self.markers).order
    }

    pub fn build(&self, findings: &mut Vec<Finding>) -> OwnedCrd {
        let mut entry = match self.old {
            Some(old) => OwnedCrd::copy_of(old),
            None => OwnedCrd::new(self.api.kind, self.api.version),
        };

        if let Some(plural) = self.plural() {
            entry.set_name(&plural, self.api.group);
        }
        self.update_display_name(&mut entry);
        self.update_description(&mut entry, findings);
        self.update_resources(&mut entry);
        for side in Side::BOTH {
            self.update_descriptors(&mut entry, side, findings);
        }
        entry
    }

    /// Returns the kind's plural name, or `None` to keep the CRD name that the base CSV has.
    fn plural(&self) -> Option<String> {
        let listed = self.listed.and_then(|kind| kind.plural.clone());
        let given = marked_plural(self.go_type.declared).or(listed);
        if given.is_some() || self.old.is_some() {
            return given;
        }
        Some(plural_of(&self.api.kind.to_lowercase()))
    }

    /// Sets the CRD's display name from the last marker that has one. On fields, the first wins.
    fn update_display_name(&self, entry: &mut OwnedCrd) {
        let mut last_first = self.markers.iter().rev();
        if let Some(name) = last_first.find_map(|marker| marker.display_name.as_deref()) {
            entry.set_display_name(name);
        } else if entry.view().display_name().is_empty() {
            entry.set_display_name(&display_name(self.api.kind));
        }
    }

    fn update_description(&self, entry: &mut OwnedCrd, findings: &mut Vec<Finding>) {
        let doc = &self.go_type.declared.doc;
        let old = entry.view().description();
        let new = self.wrapping.description(doc, Some(old));

        if !old.is_empty() && new != *old.node() {
            let kind = self.api.kind;
            let cause = format!(
                "the base's description of {kind} is replaced by the comment on its Go type"
            );
            findings.push(Code::Changed.at(old, cause));
        }
        entry.set_description(new);
    }

    fn update_resources(&self, entry: &mut OwnedCrd) {
        let mut resources = Arguments::merged(&self.markers).resources;
        if resources.is_empty() {
            return;
        }

        resources.sort_by_cached_key(|resource| {
            let rank = VersionRank::of(&resource.version);
            (resource.name.clone(), resource.kind.clone(), rank)
        });
        entry.set_resources(resources);
    }

    fn update_descriptors(&self, entry: &mut OwnedCrd, side: Side, findings: &mut Vec<Finding>) {
        let Some(fields) = Fields::below(self.packages, self.go_type, side) else {
            let problem = format!("`{}` has too many fields to describe", self.api.kind);
            findings.push(common::limit_exceeded(Pos::NONE, problem));
            return;
        };

        let old = entry.view().descriptors_of(side);
        let new = merge_descriptors(&fields, side, self.wrapping, old, findings);
        entry.set_descriptors(side, new);
    }
}
