//! The commented-out settings that end the file, for what the project alone does not show.

use crate::model::kube::{ImageName, is_image};
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::inline;

/// The image that a scaffolded Deployment runs until `kustomize edit set image` replaces it.
const SCAFFOLD_IMAGE: &str = "controller";

/// The repositories that the examples name.
pub struct Repositories {
    operator: String,
    bundle: String,
}

impl Repositories {
    /// `bundle` is the repository of the bundle's image, if the Makefile gives it.
    pub fn new(package: &str, bundle: Option<String>) -> Repositories {
        let mut stand_in = format!("example.com/{package}");
        if !is_image(&stand_in) {
            stand_in = "example.com/operator".to_owned();
        }
        let bundle = bundle.unwrap_or(format!("{stand_in}-bundle"));
        let operator = bundle.strip_suffix("-bundle").map(str::to_owned);
        Repositories {
            operator: operator.unwrap_or(stand_in),
            bundle,
        }
    }
}

pub fn runs_scaffold_image(bundle: &Bundle) -> bool {
    let images = bundle.declared_images();
    let mut names = images.keys().map(|image| ImageName::split(image));
    names.any(|name| name.repository == SCAFFOLD_IMAGE)
}

pub fn images(repositories: &Repositories) -> String {
    let image = inline(&format!("{}:v{{version}}", repositories.operator));
    format!(
        "
# The input runs the scaffold's image `{SCAFFOLD_IMAGE}`, which no cluster can pull. Name yours:
# images:
#   {SCAFFOLD_IMAGE}: {image}
"
    )
}

pub fn release(repositories: &Repositories) -> String {
    let bundle = inline(&format!("{}:v{{version}}", repositories.bundle));
    let catalog = inline(&format!("{}-catalog:v4.17", repositories.operator));
    format!(
        "
# `bundlesmith release VERSION` pushes the bundle, and adds it to your catalogs and hubs.
# With catalogs here, `replaces: auto` under `csv` finds the previous release in them.
# release:
#   bundleImage: {bundle}
#   catalogs:
#   - {{path: catalogs/v4.17, openshift: v4.17, image: {catalog}}}
#   submitTo: [../community-operators-prod]
"
    )
}
