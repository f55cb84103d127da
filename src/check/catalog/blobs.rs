//! The checks that `opm validate` makes on a single catalog blob, without looking at other blobs.

use super::bundle_blobs::release_lacks;
use crate::finding::{Code, Finding};
use crate::model::catalog::decode::decode;
use crate::model::catalog::outline::outline;
use crate::model::catalog::{Blob, BundleBlob};
use crate::model::kube::fields::canonical::go_bytes;
use crate::model::kube::is_image_to_opm;
use crate::model::olm::property::PropertyType;
use crate::model::view::Text;
use crate::store::catalog::folder::no_schema;
use crate::store::catalog::scan::Summary;
use crate::text::source::{self, Pos};
use crate::text::yaml::{self, Node};

/// The base64 encoding of `{"`, which is how a JSON object starts.
const JSON_IN_BASE64: &str = "eyJ";

/// Decodes and checks one blob, and returns its findings and the fields that package rules need.
pub fn summarise(mut node: Node) -> Summary {
    let mut findings = decode(&mut node);
    let blob = Blob::of(&node);
    if findings.is_empty() && blob.schema_name().non_empty().is_none() {
        findings.push(no_schema(blob));
    }
    let is_partial = !findings.is_empty();

    if !is_partial && let Some(release) = blob.as_release() {
        check_properties(release, &mut findings);
        check_objects(release, &mut findings);
        check_images(release, &mut findings);
    }
    Summary {
        outline: outline(node),
        findings,
        is_partial,
    }
}

fn check_properties(release: BundleBlob, out: &mut Vec<Finding>) {
    for property in release.properties() {
        if !property.has_value() {
            let cause = format!("a property of bundle `{}` has no `value`", release.name());
            let fix = "add one, or remove the property";
            out.push(Code::CatalogInvalid.at(property, cause).help(fix));
        } else if property.type_name().is_empty() {
            let cause = format!("a property of bundle `{}` has no `type`", release.name());
            let finding = Code::CatalogInvalid.at(property, cause);
            out.push(finding.help("add one, or OLM will ignore it").tolerated());
        }
    }
}

fn check_objects(release: BundleBlob, out: &mut Vec<Finding>) {
    for property in release.properties_of(PropertyType::Object) {
        // Skip a manifest that is JSON, as nearly all are, because opm does not parse it here.
        let written = property.data().node().as_str();
        if written.is_some_and(|text| text.starts_with(JSON_IN_BASE64)) {
            continue;
        }
        let manifest = go_bytes(property.data().node()).unwrap_or_default();
        if let Some(problem) = problem_in_manifest(&manifest) {
            let name = release.name();
            let cause = format!("this `data` of bundle `{name}` decodes to broken YAML: {problem}");
            let fix = "render the bundle again";
            out.push(Code::CatalogInvalid.at(property.data(), cause).help(fix));
        }
    }
}

/// Returns why opm cannot parse an embedded manifest. opm accepts any text that starts with `{`,
/// and otherwise parses only the first YAML document.
fn problem_in_manifest(manifest: &[u8]) -> Option<String> {
    if manifest.trim_ascii_start().starts_with(b"{") {
        return None;
    }
    let Ok(text) = source::decode(manifest, manifest.len()) else {
        return Some("it is not text in UTF-8".to_owned());
    };
    let first = yaml::split(&text).into_iter().next()?;
    let document = &text[first];
    match yaml::parse(document, Pos::NONE) {
        Ok(_) => yaml::find_go_rejection(document).map(|(_, quirk)| quirk.to_string()),
        Err(error) => Some(error.problem.to_string()),
    }
}

/// Checks a bundle blob's image references. `image` is optional if the blob embeds its manifests.
fn check_images(release: BundleBlob, out: &mut Vec<Finding>) {
    if release.image().is_empty() && !release.has_property(PropertyType::Object) {
        out.push(release_lacks(release, "an `image`"));
    }
    check_image(release.image(), out);
    for related in release.related_images() {
        check_image(related.image(), out);
    }
}

fn check_image(image: Text, out: &mut Vec<Finding>) {
    if image.non_empty().is_some_and(|it| !is_image_to_opm(it)) {
        let cause = format!("`{image}` is not the name of an image");
        let fix = "write it like `example.com/team/name:1.0`, or with a full digest";
        out.push(Code::CatalogInvalid.at(image, cause).help(fix).recurring());
    }
}
