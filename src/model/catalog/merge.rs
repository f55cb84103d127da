//! Merges a re-rendered bundle blob with its old version, to keep what people added by hand.

use std::collections::HashSet;

use super::render::{listing, related_images};
use super::{BundleBlob, EmbeddedCsv};
use crate::model::kube::ImageName;
use crate::model::kube::crd::{Api, group_in};
use crate::model::olm::csv::Csv;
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
        operator_image: Text = "annotations"."containerImage";
        properties: Text = "annotations"."olm.properties";
    }

    /// A CRD or an API service that the `olm.csv.metadata` property lists.
    ListedApi {
        name: Text = "name";
        group: Text = "group";
        version: Text = "version";
        kind: Text = "kind";
    }
}

/// The result of `merge`: the new bundle blob, and the items kept from the old blob.
pub struct Merged {
    pub release: Node,
    /// The old properties and related images that were kept because their origin is unknown.
    pub kept: Vec<Node>,
}

/// Merges `new` over `old`, keeping everything in `old` that did not clearly come from its bundle.
pub fn merge(old: BundleBlob, new: BundleBlob) -> Merged {
    let old_csv = EmbeddedCsv::of(old);
    let old_csv = old_csv.as_ref().map(EmbeddedCsv::view);
    let properties = merge_properties(old, new, old_csv);
    let images = merge_related_images(old, new, old_csv);

    let fields = old.node().entries().chain(new.node().entries());
    let mut release: Node = fields.collect();
    release.set("properties", properties.items);
    release.set("relatedImages", images.items);

    let mut kept = properties.kept;
    // If the old CSV is known, the kept images were certainly added by hand, so need no report.
    if old_csv.is_none() {
        kept.extend(images.kept);
    }
    Merged { release, kept }
}

fn merge_properties<'a>(
    old: BundleBlob<'a>,
    new: BundleBlob<'a>,
    old_csv: Option<Csv>,
) -> MergedList {
    let added = difference(new.properties(), old.properties());
    let is_replaced = |property: Property| {
        let mut rivals = added.iter().map(|(_, rival)| rival);
        rivals
            .any(|it| it.type_name() == property.type_name() && it.package() == property.package())
    };
    let old_listing = old_csv.map(listing).or_else(|| old.listing().cloned());
    let old_listing = old_listing.unwrap_or_default();
    let old_apis = ListedApis::of(Listing::of(&old_listing));
    let annotation = Listing::of(&old_listing).properties();
    let annotated = Node::from_json(annotation.or_empty()).unwrap_or_default();

    let is_superseded = |property: Property<'a>| match property.known_type() {
        _ if annotated.items().contains(property.node()) => true,
        // These properties are always rendered from a bundle, never added by hand.
        Some(PropertyType::Package | PropertyType::CsvMetadata | PropertyType::Object) => true,
        Some(PropertyType::MaxOpenShiftVersion | PropertyType::RequiredPackage) => {
            is_replaced(property)
        }
        Some(PropertyType::Api) => old_apis.owns(property.api()),
        Some(PropertyType::RequiredApi) => old_apis.required.contains(&property.api()),
        Some(PropertyType::Constraint) | None => false,
    };
    merge_lists(old.properties(), new.properties(), is_superseded)
}

/// The APIs that the old release's CSV owned and required.
struct ListedApis<'a> {
    owned: Vec<Api<'a>>,
    required: Vec<Api<'a>>,
}

impl<'a> ListedApis<'a> {
    fn of(listing: Listing<'a>) -> ListedApis<'a> {
        let owned = listing.owned_crds().iter().chain(listing.api_services());
        let required_crds = listing.required_crds().iter();
        let required = required_crds.chain(listing.required_api_services());
        ListedApis {
            owned: owned.map(ListedApi::api).collect(),
            required: required.map(ListedApi::api).collect(),
        }
    }

    /// Whether the CSV owned this group and kind, in any version: blobs list unserved versions too.
    fn owns(&self, api: Api) -> bool {
        let mut owned = self.owned.iter();
        owned.any(|it| it.group == api.group && it.kind == api.kind)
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

fn merge_related_images<'a>(
    old: BundleBlob<'a>,
    new: BundleBlob<'a>,
    old_csv: Option<Csv>,
) -> MergedList {
    let added = difference(new.related_images(), old.related_images());
    let names: HashSet<_> = added.iter().map(|(_, it)| it.name()).collect();
    let repositories: HashSet<_> = added.iter().map(|(_, it)| repository(*it)).collect();
    let of_old_csv = old_csv.map(|csv| related_images(csv, old.image().or_empty()));
    let of_old_csv = of_old_csv.unwrap_or_default();
    let old_operator = old.listing().map(|it| Listing::of(it).operator_image());

    let is_superseded = |related: RelatedImage<'a>| {
        let is_old_bundle = related.image().node() == old.image().node();
        let is_old_operator = old_operator == Some(related.image());
        if is_old_bundle || is_old_operator || of_old_csv.contains(related.node()) {
            return true;
        }
        match related.name().non_empty() {
            Some(name) => names.contains(name),
            // A container's image has no name in `relatedImages`, so match it by its repository.
            None => repositories.contains(repository(related)),
        }
    };
    merge_lists(old.related_images(), new.related_images(), is_superseded)
}

fn repository(related: RelatedImage<'_>) -> &str {
    ImageName::split(related.image().or_empty()).repository
}

struct MergedList {
    items: Vec<Node>,
    /// The subset of `items` that only the old list has.
    kept: Vec<Node>,
}

/// Returns the new list, followed by the old items that are not superseded. If the result differs
/// from the old list only in order, returns the old list.
fn merge_lists<'a, T: View<'a>>(
    old: List<'a, T>,
    new: List<'a, T>,
    is_superseded: impl Fn(T) -> bool,
) -> MergedList {
    let old_only = difference(old, new);
    let kept = old_only.iter().filter(|(_, item)| !is_superseded(*item));
    let kept: Vec<Node> = kept.map(|&(node, _)| node.clone()).collect();

    let is_unchanged = kept.len() == old_only.len() && difference(new, old).is_empty();
    let items = if is_unchanged {
        old.node().items().to_vec()
    } else {
        [new.node().items(), &kept].concat()
    };
    MergedList { items, kept }
}

/// Returns the items of `list` that `other` lacks, each with its YAML node.
fn difference<'a, T: View<'a>>(list: List<'a, T>, other: List<'a, T>) -> Vec<(&'a Node, T)> {
    let in_other: HashSet<_> = other.node().items().iter().map(Node::to_json).collect();
    let items = list.node().items().iter().zip(list);
    let lacking = items.filter(|(node, _)| !in_other.contains(&node.to_json()));
    lacking.collect()
}
