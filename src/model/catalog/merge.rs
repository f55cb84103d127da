//! A release that is added again: what the bundle says now, with what people added in the catalog.

use std::collections::HashSet;

use super::Release;
use crate::model::kube::ImageName;
use crate::model::kube::crd::{Api, group_in};
use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::strategy::RelatedImage;
use crate::model::view::{List, Text, View, views};
use crate::text::yaml::Node;

views! {
    /// The value of an `olm.csv.metadata` property.
    Listing {
        owned_crds: List<ListedApi> = "crdDescriptions"."owned";
        required_crds: List<ListedApi> = "crdDescriptions"."required";
        api_services: List<ListedApi> = "apiServiceDefinitions"."owned";
        required_api_services: List<ListedApi> = "apiServiceDefinitions"."required";
    }

    /// A CRD or an API service.
    ListedApi {
        name: Text = "name";
        group: Text = "group";
        version: Text = "version";
        kind: Text = "kind";
    }
}

/// Whatever the old release has stays, unless it can be told to have come from the old bundle.
pub fn merge(old: Release, new: Release) -> Node {
    let fields = old.node().entries().chain(new.node().entries());
    let mut merged: Node = fields.collect();
    merged.set("properties", merge_properties(old, new));
    merged.set("relatedImages", merge_related_images(old, new));
    merged
}

fn merge_properties<'a>(old: Release<'a>, new: Release<'a>) -> Vec<Node> {
    let new_properties = new.properties().iter();
    let new_types: HashSet<_> = new_properties.filter_map(Property::known_type).collect();
    let requirements = new.properties_of(PropertyType::RequiredPackage);
    let required_packages: HashSet<_> = requirements.map(Property::package).collect();
    let old_apis = listed_apis(old);

    let is_superseded = |property: Property<'a>| {
        let Some(property_type) = property.known_type() else {
            return false;
        };
        match property_type {
            // A release has only one of each, so the bundle's takes the place of the old one.
            PropertyType::Package
            | PropertyType::CsvMetadata
            | PropertyType::Object
            | PropertyType::MaxOpenShiftVersion => new_types.contains(&property_type),
            PropertyType::RequiredPackage => required_packages.contains(&property.package()),
            PropertyType::Api => old_apis.owned.contains(&property.api()),
            PropertyType::RequiredApi => old_apis.required.contains(&property.api()),
            PropertyType::Constraint => false,
        }
    };
    merge_lists(old.properties(), new.properties(), is_superseded)
}

/// The APIs that a release's own CSV named.
#[derive(Default)]
struct ListedApis<'a> {
    owned: HashSet<Api<'a>>,
    required: HashSet<Api<'a>>,
}

fn listed_apis(release: Release<'_>) -> ListedApis<'_> {
    let Some(property) = release.properties_of(PropertyType::CsvMetadata).next() else {
        return ListedApis::default();
    };
    let listing: Listing = property.value().read_as();
    let owned = listing.owned_crds().iter().chain(listing.api_services());
    let required_crds = listing.required_crds().iter();
    let required = required_crds.chain(listing.required_api_services());
    ListedApis {
        owned: owned.map(ListedApi::api).collect(),
        required: required.map(ListedApi::api).collect(),
    }
}

impl<'a> ListedApi<'a> {
    fn api(self) -> Api<'a> {
        let group_of_crd = group_in(self.name().or_empty());
        Api {
            group: self.group().get().unwrap_or(group_of_crd),
            version: self.version().or_empty(),
            kind: self.kind().or_empty(),
        }
    }
}

fn merge_related_images<'a>(old: Release<'a>, new: Release<'a>) -> Vec<Node> {
    let new_images = new.related_images();
    let names: HashSet<_> = new_images.iter().map(RelatedImage::name).collect();
    let repositories: HashSet<_> = new_images.iter().map(repository).collect();

    let is_superseded = |related: RelatedImage<'a>| {
        let is_old_bundle = related.image().node() == old.image().node();
        if is_old_bundle {
            return true;
        }
        match related.name().non_empty() {
            Some(name) => names.contains(name),
            // A container's image has no name there, and is known by its repository.
            None => repositories.contains(repository(related)),
        }
    };
    merge_lists(old.related_images(), new_images, is_superseded)
}

fn repository(related: RelatedImage<'_>) -> &str {
    ImageName::split(related.image().or_empty()).repository
}

/// The old list as it is, if it has all of the new one. Otherwise the new list, and then what is
/// kept of the old.
fn merge_lists<'a, T: View<'a>>(
    old: List<'a, T>,
    new: List<'a, T>,
    is_superseded: impl Fn(T) -> bool,
) -> Vec<Node> {
    let old_nodes = old.node().items();
    let new_nodes = new.node().items();
    let in_old: HashSet<_> = old_nodes.iter().map(Node::to_json).collect();
    let in_new: HashSet<_> = new_nodes.iter().map(Node::to_json).collect();
    if in_new.is_subset(&in_old) {
        return old_nodes.to_vec();
    }

    let mut merged = new_nodes.to_vec();
    for (node, item) in old_nodes.iter().zip(old) {
        if !in_new.contains(&node.to_json()) && !is_superseded(item) {
            merged.push(node.clone());
        }
    }
    merged
}
