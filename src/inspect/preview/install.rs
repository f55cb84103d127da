//! Collects the preview page's install section: install modes, dependencies and images.

use indexmap::IndexSet;
use serde::Serialize;

use crate::model::kube::ImageName;
use crate::model::kube::crd::Api;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::property::{Property, PropertyType};

#[derive(Serialize)]
pub struct Install<'a> {
    modes: Vec<&'a str>,
    min_kube_version: Option<&'a str>,
    /// The APIs, packages and other dependencies that the operator requires.
    needs: Vec<String>,
    images: Vec<Image>,
}

#[derive(Serialize)]
struct Image {
    name: String,
    is_pinned: bool,
}

pub fn of(bundle: &Bundle) -> Install<'_> {
    let csv = bundle.csv();
    Install {
        modes: csv.supported_modes(),
        min_kube_version: csv.min_kube_version().non_empty(),
        needs: needs(bundle),
        images: images(bundle),
    }
}

fn needs(bundle: &Bundle) -> Vec<String> {
    let csv = bundle.csv();
    let mut needs = IndexSet::new();
    needs.extend(csv.required_crds().iter().map(|it| api_text(it.api())));
    needs.extend(
        csv.required_api_services()
            .iter()
            .map(|it| api_text(it.api())),
    );

    let properties = bundle.properties();
    let required = properties.iter().map(Property::of);
    let required = required.filter(|it| it.is_requirement());
    let dependencies = bundle.metadata.dependencies.iter().map(Property::of);
    needs.extend(dependencies.chain(required).map(need_text));
    needs.into_iter().collect()
}

fn need_text(need: Property) -> String {
    match need.known_type() {
        Some(PropertyType::Package) => format!("{} {}", need.package(), need.version()),
        Some(PropertyType::RequiredPackage) => {
            format!("{} {}", need.package(), need.version_range())
        }
        Some(PropertyType::Api | PropertyType::RequiredApi) => api_text(need.api()),
        _ => format!("{} {}", need.type_name(), need.value().node().to_text()),
    }
}

fn api_text(api: Api) -> String {
    format!("{} ({}/{})", api.kind, api.group, api.version)
}

fn images(bundle: &Bundle) -> Vec<Image> {
    let mut images = Vec::new();
    for name in bundle.declared_images().into_keys() {
        let is_pinned = ImageName::split(&name).digest.is_some();
        images.push(Image { name, is_pinned });
    }
    images
}
