//! Renders a bundle into a catalog's bundle blob, as `opm render` does.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{ReleaseForm, Schema};
use crate::finding::Finding;
use crate::model::kube::crd::{Api, Crd};
use crate::model::kube::meta::Header;
use crate::model::kube::{Object, is_image, not_an_image};
use crate::model::olm::bundle::{Bundle, no_metadata};
use crate::model::olm::csv::Csv;
use crate::model::olm::layout::MANIFESTS;
use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::strategy::RelatedImage;
use crate::text::source::Pos;
use crate::text::yaml::{self, Node, map};

/// The fields of a CSV's `spec` that are copied into `olm.csv.metadata` under the same key.
const LISTED_KEYS: [&str; 9] = [
    "description",
    "displayName",
    "installModes",
    "keywords",
    "links",
    "maintainers",
    "maturity",
    "minKubeVersion",
    "nativeAPIs",
];

/// Renders a bundle as a bundle blob. `image` is the bundle image that clusters will pull.
pub fn render_release(bundle: &Bundle, image: &str, form: ReleaseForm) -> Result<Node, Finding> {
    if !is_image(image) {
        return Err(not_an_image(image));
    }
    if bundle.metadata.package().is_empty() {
        return Err(no_metadata(bundle.metadata.annotations.pos));
    }
    Ok(map! {
        "schema": Schema::Bundle.name(),
        "name": bundle.csv().name(),
        "package": bundle.metadata.package(),
        "image": image,
        "properties": properties(bundle, form),
        "relatedImages": related_images(bundle.csv(), image),
    })
}

/// Encodes each manifest as base64 JSON, with its object's source position for use in findings.
fn encoded_manifests(bundle: &Bundle) -> Vec<Node> {
    let mut places = HashMap::new();
    for object in bundle.objects() {
        places.insert((object.kind_name(), object.name()), object.name_pos());
    }

    let mut encoded = Vec::new();
    for (path, content) in &bundle.files {
        // opm reads only the first document of a file, and skips a document without a `kind`.
        if path.starts_with(MANIFESTS)
            && let Some(document) = first_document(&String::from_utf8_lossy(content))
            && !Header::of(&document).kind().is_empty()
        {
            let json = yaml::with_go_escapes(document.to_json());
            let object = Object::new(document);
            let place = places.get(&(object.kind_name(), object.name())).copied();
            encoded
                .push(Node::from(BASE64_STANDARD.encode(json)).placed(place.unwrap_or_default()));
        }
    }
    encoded.sort_by(|one, other| one.str().cmp(other.str()));
    encoded
}

pub(super) fn first_document(text: &str) -> Option<Node> {
    yaml::split(text).into_iter().find_map(|range| {
        let parsed = yaml::parse(&text[range], Pos::NONE).ok()?;
        parsed.documents.into_iter().next()
    })
}

/// The properties that say what a bundle is, provides and requires.
pub fn properties_without_listing(bundle: &Bundle) -> Vec<Node> {
    let mut all = Vec::new();
    for declared in &bundle.properties() {
        all.push(copy_of(Property::of(declared)));
    }

    let is_identity = |node| Property::of(node).has_type(PropertyType::Package);
    if !all.iter().any(is_identity) {
        all.push(identity(bundle));
    }

    for api in provided_apis(bundle) {
        all.push(api_property(PropertyType::Api, api));
    }
    for api in required_apis(bundle.csv()) {
        all.push(api_property(PropertyType::RequiredApi, api));
    }
    for dependency in &bundle.metadata.dependencies {
        all.push(requirement(Property::of(dependency)));
    }

    all.sort_by_cached_key(|node| {
        let property = Property::of(node);
        let value = property.value().node().to_json();
        (property.type_name().to_string(), value)
    });
    all.dedup();
    all
}

fn properties(bundle: &Bundle, form: ReleaseForm) -> Vec<Node> {
    let mut all = properties_without_listing(bundle);
    match form {
        ReleaseForm::Objects => {
            for data in encoded_manifests(bundle) {
                all.push(PropertyType::Object.with_value(map! { "data": data }));
            }
        }
        ReleaseForm::Metadata => {
            all.push(PropertyType::CsvMetadata.with_value(listing(bundle.csv())));
        }
    }
    all
}

/// Copies a property's `type` and `value`, and drops any other keys.
fn copy_of(property: Property) -> Node {
    map! { "type": property.type_name().or_empty(), "value": property.value() }
}

fn identity(bundle: &Bundle) -> Node {
    let csv = bundle.csv();
    // For a CSV without `spec.version`, opm writes "", not the `0.0.0` that our reader fills in.
    let written = csv.version_text();
    let is_filled_in = written == "0.0.0" && csv.version().is_none();
    let version = if is_filled_in { "" } else { written.or_empty() };

    PropertyType::Package.with_value(map! {
        "packageName": bundle.metadata.package(),
        "version": version,
        "release": csv.release(),
    })
}

fn provided_apis(bundle: &Bundle) -> Vec<Api<'_>> {
    let mut apis = Vec::new();
    for crd in bundle.all::<Crd>() {
        for version in crd.versions() {
            apis.push(crd.api(version));
        }
    }
    for service in bundle.csv().api_services() {
        apis.push(service.api());
    }
    apis
}

fn required_apis(csv: Csv<'_>) -> impl Iterator<Item = Api<'_>> {
    let services = csv.required_api_services().iter().map(|it| it.api());
    let crds = csv.required_crds().iter().map(|it| it.api());
    services.chain(crds)
}

fn api_property(property_type: PropertyType, api: Api) -> Node {
    property_type.with_value(map! { "group": api.group, "kind": api.kind, "version": api.version })
}

/// Converts an entry of `dependencies.yaml` to the matching property, such as `olm.gvk.required`.
fn requirement(dependency: Property) -> Node {
    match dependency.known_type() {
        Some(PropertyType::Api) => api_property(PropertyType::RequiredApi, dependency.api()),
        Some(PropertyType::Package) => PropertyType::RequiredPackage.with_value(map! {
            "packageName": dependency.package(),
            "versionRange": dependency.version(),
        }),
        _ => copy_of(dependency),
    }
}

pub(super) fn listing(csv: Csv) -> Node {
    let spec = csv.spec().node();
    let mut listing = map! {
        "apiServiceDefinitions": &spec["apiservicedefinitions"],
        "crdDescriptions": &spec["customresourcedefinitions"],
        "provider": csv.provider(),
    };
    listing.set_or_remove("annotations", csv.meta().annotations());
    listing.set_or_remove("labels", csv.meta().labels());
    for key in LISTED_KEYS {
        listing.set_or_remove(key, &spec[key]);
    }
    listing
}

pub(super) fn related_images(csv: Csv, bundle_image: &str) -> Vec<Node> {
    let mut all = Vec::new();
    let mut listed = HashSet::new();
    for related in csv.related_images() {
        all.push(Node::from(related));
        listed.insert(related.image().or_empty());
    }

    let mut needed = Vec::new();
    for deployment in csv.deployments() {
        for container in deployment.pod().all_containers() {
            needed.push(container.image().or_empty());
        }
    }
    needed.push(bundle_image);
    for image in needed {
        if listed.insert(image) {
            all.push(map! { "name": "", "image": image });
        }
    }

    all.sort_by_cached_key(|node| RelatedImage::of(node).image().to_string());
    all
}
