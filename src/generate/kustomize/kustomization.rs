//! Generates the `kustomization.yaml` that lists the base CSV and the project's other manifests.

use std::path::Path;

use minijinja::context;

use crate::disk;
use crate::text::{template, yaml};

pub const USUAL_NAME: &str = "kustomization.yaml";
const NAMES: [&str; 3] = [USUAL_NAME, "kustomization.yml", "Kustomization"];
const TEMPLATE: &str = include_str!("../../../templates/kustomization.yaml");

/// Returns the text of a new kustomization, or `None` if the folder already has one.
pub fn new_text(folder: &Path, base_path: &str) -> Option<String> {
    if NAMES.iter().any(|name| disk::exists(folder.join(name))) {
        return None;
    }

    let parent = folder.parent().unwrap_or(Path::new(""));
    let mut resources = vec![yaml::inline(base_path)];
    for sibling in ["default", "samples", "scorecard"] {
        if disk::is_folder(parent.join(sibling)) {
            resources.push(format!("../{sibling}"));
        }
    }
    Some(template::fill(TEMPLATE, context! { resources }))
}
