//! Edits the base CSV: the hand-written file from which `generate bundle` starts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::apis::{CrdEntry, Descriptor};
use super::csv::Csv;
use super::owned_crd::OwnedCrd;
use crate::model::kube::meta::Header;
use crate::model::kube::{Object, ObjectView};
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

/// Removes a CSV's `status`, and its `spec.cleanup` unless cleanup is enabled.
pub fn tidied(mut csv: Object) -> Object {
    csv.node.remove("status");
    if !csv.node.at("spec.cleanup.enabled").is_true() {
        csv.node.make("spec").remove("cleanup");
    }
    csv
}

/// Replaces the literal `vX.Y.Z`, which early scaffolds put in a CSV's name, with its version.
pub fn replace_placeholder_name(csv: &mut Object, package: &str) {
    if csv.name() == format!("{package}.vX.Y.Z") {
        let name = format!("{package}.v{}", Csv::assume(csv).version_text());
        csv.node.make("metadata").set("name", name);
    }
}

/// Whether a document is a CSV, or a list that may hold one.
pub fn may_hold_csv(document: &Node) -> bool {
    Header::of(document).kind() == "ClusterServiceVersion" || document["items"].is_seq()
}

/// Returns a key that identifies a descriptor, an owned CRD or a CRD's resource within its list.
pub fn identity(item: &Node) -> Option<String> {
    if let Some(path) = Descriptor::of(item).path().non_empty() {
        return Some(path.to_owned());
    }
    let entry = CrdEntry::of(item);
    Some(format!("{} {}", entry.kind().non_empty()?, entry.version()))
}

/// The source position of a CSV's `spec.customresourcedefinitions`.
pub fn crd_lists_pos(csv: &Object) -> Pos {
    let spec = csv.field().child("spec");
    spec.child("customresourcedefinitions").pos()
}

pub fn set_owned_crds(csv: &mut Object, entries: Vec<OwnedCrd>) {
    let lists = csv.node.make("spec.customresourcedefinitions");
    lists.set_or_remove("owned", entries);
}

pub fn set_display_name(csv: &mut Object, name: &str) {
    *csv.node.make("spec.displayName") = name.into();
}

pub fn set_description(csv: &mut Object, description: &str) {
    *csv.node.make("spec.description") = description.into();
}

pub fn set_provider_name(csv: &mut Object, name: &str) {
    *csv.node.make("spec.provider.name") = name.into();
}

pub fn set_provider_url(csv: &mut Object, url: &str) {
    *csv.node.make("spec.provider.url") = url.into();
}

pub fn set_keywords(csv: &mut Object, keywords: Vec<&str>) {
    csv.node.make("spec").set("keywords", keywords);
}

pub fn set_maintainers(csv: &mut Object, maintainers: Vec<NewMaintainer>) {
    csv.node.make("spec").set("maintainers", maintainers);
}

/// Builds a map with the CSV `spec` fields `description` and `icon`, omitting any that is `None`.
pub fn description_and_icon(description: Option<String>, icon: Option<NewIcon>) -> Node {
    map! { "description": description, "icon": icon.map(|icon| vec![icon]) }
}

pub struct NewMaintainer<'a> {
    pub name: &'a str,
    pub email: Option<&'a str>,
}

impl From<NewMaintainer<'_>> for Node {
    fn from(maintainer: NewMaintainer) -> Node {
        map! { "name": maintainer.name, "email": maintainer.email }
    }
}

pub struct NewIcon {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
}

impl From<NewIcon> for Node {
    fn from(icon: NewIcon) -> Node {
        map! { "base64data": BASE64_STANDARD.encode(icon.bytes), "mediatype": icon.media_type }
    }
}
