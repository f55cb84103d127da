//! A bundle's `olm.bundle` entry, as `opm render` makes it.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Serialize, Serializer};

use super::{BUNDLE, PACKAGE};
use crate::finding::{Finding, say};
use crate::model::kube::{Kind, crd, pod};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;
use crate::text::source::Pos;
use crate::text::yaml::{self, Node, map};

pub const CSV_METADATA: &str = "olm.csv.metadata";
pub const OBJECT: &str = "olm.bundle.object";

pub fn entry(bundle: &Bundle, image: &str) -> Result<Node, Finding> {
    if !crate::model::kube::is_image(image) {
        return Err(say::image_unnamed(Pos::NONE, image));
    }
    if bundle.metadata.package().is_empty() {
        return Err(say::no_metadata(bundle.metadata.annotations.pos));
    }
    Ok(map! {
        "schema": BUNDLE,
        "name": bundle.csv.name(),
        "package": bundle.metadata.package(),
        "image": image,
        "properties": properties(bundle),
        "relatedImages": related_images(bundle, image),
    })
}

/// With the keys that say what an entry is at its top, and opm's indentation.
pub fn to_json(blob: &Node) -> String {
    to_json_with(blob, "    ")
}

pub fn to_json_with(blob: &Node, indent: &str) -> String {
    let mut entries: Vec<_> = blob.entries().collect();
    entries.sort_by_key(|(key, _)| {
        ["schema", "name", "package", "image"]
            .iter()
            .position(|first| first == key)
            .unwrap_or(usize::MAX)
    });
    yaml::indented(&InOrder(entries), indent) + "\n"
}

struct InOrder<'a>(Vec<(&'a str, &'a Node)>);

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

/// Gives an entry opm's older form, which holds each manifest whole in place of the CSV's listing.
pub fn embed_objects(entry: &mut Node, bundle: &Bundle) {
    let manifests = bundle
        .files
        .iter()
        .filter(|(path, _)| path.starts_with(MANIFESTS));
    let mut encoded = Vec::new();
    for (_, content) in manifests {
        let text = String::from_utf8_lossy(content);
        let pieces = yaml::split(&text)
            .into_iter()
            .filter_map(|range| yaml::parse(&text[range], Pos::NONE).ok());
        // opm takes only the first document of a file.
        let first = pieces.flat_map(|parsed| parsed.documents).next();
        encoded.extend(
            first.map(|object| BASE64_STANDARD.encode(yaml::with_go_escapes(object.to_json()))),
        );
    }
    encoded.sort();
    let mut properties = entry["properties"].items().to_vec();
    properties.retain(|it| it["type"].str() != CSV_METADATA);
    properties.extend(
        encoded
            .into_iter()
            .map(|data| property(OBJECT, map! { "data": data })),
    );
    entry.set("properties", properties);
}

fn property(kind: &str, value: Node) -> Node {
    map! { "type": kind, "value": value }
}

fn gvk(group: &str, entry: &Node) -> Node {
    map! { "group": group, "kind": entry["kind"].str(), "version": entry["version"].str() }
}

fn properties(bundle: &Bundle) -> Vec<Node> {
    let csv = &bundle.csv;
    let mut all: Vec<_> = bundle
        .properties()
        .iter()
        .map(|it| property(it["type"].str(), it["value"].clone()))
        .collect();
    if all.iter().all(|it| it["type"].str() != PACKAGE) {
        let identity = map! { "packageName": bundle.metadata.package(), "version": csv.given_version().unwrap_or_default(), "release": csv.at("spec.release") };
        all.push(property(PACKAGE, identity));
    }
    for object in bundle.of(Kind::Crd) {
        let versions = crd::versions(object)
            .into_iter()
            .map(|it| map! { "kind": crd::kind(object), "version": it.name });
        all.extend(versions.map(|api| property("olm.gvk", gvk(crd::group(object), &api))));
    }
    for (kind, path) in [("olm.gvk", "owned"), ("olm.gvk.required", "required")] {
        all.extend(
            csv.at("spec.apiservicedefinitions")[path]
                .items()
                .iter()
                .map(|it| property(kind, gvk(it["group"].str(), it))),
        );
    }
    all.extend(
        csv.required()
            .iter()
            .map(|it| property("olm.gvk.required", gvk(crd::group_in(it["name"].str()), it))),
    );
    for dependency in &bundle.metadata.dependencies {
        let value = &dependency["value"];
        all.push(match dependency["type"].str() {
            "olm.gvk" => property("olm.gvk.required", gvk(value["group"].str(), value)),
            PACKAGE => property(
                "olm.package.required",
                map! { "packageName": &value["packageName"], "versionRange": &value["version"] },
            ),
            other => property(other, value.clone()),
        });
    }
    all.sort_by_cached_key(|it| (it["type"].str().to_owned(), it["value"].to_json()));
    all.dedup();
    all.push(property(CSV_METADATA, listing(bundle)));
    all
}

fn listing(bundle: &Bundle) -> Node {
    let (metadata, spec) = (&bundle.csv["metadata"], &bundle.csv["spec"]);
    let mut listing = map! {
        "apiServiceDefinitions": &spec["apiservicedefinitions"],
        "crdDescriptions": &spec["customresourcedefinitions"],
        "provider": &spec["provider"],
    };
    ["annotations", "labels"]
        .iter()
        .for_each(|key| listing.set_or_remove(key, &metadata[key]));
    for key in [
        "description",
        "displayName",
        "installModes",
        "keywords",
        "links",
        "maintainers",
        "maturity",
        "minKubeVersion",
        "nativeAPIs",
    ] {
        listing.set_or_remove(key, &spec[key]);
    }
    listing
}

fn related_images(bundle: &Bundle, own: &str) -> Vec<Node> {
    let mut all = bundle.csv.related_images().to_vec();
    let running = bundle
        .csv
        .deployments()
        .iter()
        .flat_map(pod::all_containers)
        .map(|container| container["image"].str());
    let mut listed: HashSet<_> = bundle
        .csv
        .related_images()
        .iter()
        .map(|it| it["image"].str())
        .collect();
    for image in running.chain([own]) {
        if listed.insert(image) {
            all.push(map! { "name": "", "image": image });
        }
    }
    all.sort_by(|a, b| a["image"].str().cmp(b["image"].str()));
    all
}
