//! The inputs of optional validators besides the bundle: flags, env vars and registry lookups.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde::Deserialize;

use crate::disk;
use crate::finding::{Code, Finding, Report};
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;
use crate::oci::image::Platform;
use crate::oci::registry::{self, Transport};
use crate::text::source::{Pos, Sources};
use crate::text::typed;

#[derive(Debug, Default)]
pub struct Values {
    /// The Dockerfile that `--optional-values index-path=...` names.
    pub dockerfile: Option<Dockerfile>,
    /// The OS and architecture pairs of each image, for the images whose registry lookup succeeded.
    pub platforms: HashMap<String, BTreeSet<Platform>>,
    /// The Kubernetes version to check for removed APIs, if the user gives no `k8s-version`.
    pub kube: Option<KubeVersion>,
    /// The categories in the file that `OPERATOR_BUNDLE_CATEGORIES` names, replacing OperatorHub's.
    pub categories: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Dockerfile {
    pub start: Pos,
    pub text: String,
}

impl Values {
    /// The `--optional-values` keys that operator-sdk's built-in validators accept.
    pub const KEYS: [&str; 3] = ["k8s-version", "index-path", "container-tools"];

    /// Reads the values from the pairs of `--optional-values` and from the environment.
    pub fn read(pairs: &[(String, String)], sources: &mut Sources) -> Result<Values, Finding> {
        let mut values = Values {
            categories: read_categories(sources)?,
            ..Values::default()
        };
        for (key, value) in pairs {
            match key.as_str() {
                "k8s-version" => check_kube_version(value)?,
                "index-path" => values.dockerfile = Some(read_dockerfile(value, sources)?),
                // Ignore other keys: they are for container engines or external validators.
                _ => {}
            }
        }
        Ok(values)
    }

    /// Returns the Kubernetes version given as `k8s-version`, which the default rules also use.
    pub fn requested_kube(pairs: &[(String, String)]) -> Option<KubeVersion> {
        let (_, value) = pairs.iter().rfind(|(key, _)| key == "k8s-version")?;
        KubeVersion::parse(value)
    }

    pub fn look_up_platforms(
        &mut self,
        bundle: &Bundle,
        transport: Transport,
        report: &mut Report,
    ) {
        let images = bundle.declared_images();
        let names: Vec<_> = images.keys().map(String::as_str).collect();
        let results = registry::platforms(&names, transport);

        for ((image, pos), result) in images.into_iter().zip(results) {
            match result {
                Ok(found) => {
                    self.platforms.insert(image, found.into_iter().collect());
                }
                Err(failure) => {
                    let cause = format!("platforms were not checked for {}", failure.cause);
                    report.add(Code::PlatformDiffers.at(pos, cause).help(failure.fix));
                }
            }
        }
    }
}

fn check_kube_version(text: &str) -> Result<(), Finding> {
    if KubeVersion::parse(text).is_some() {
        return Ok(());
    }
    Err(Code::InvalidSetting
        .at(Pos::NONE, format!("`k8s-version={text}` is not a version"))
        .help("write it like `k8s-version=1.30`"))
}

fn read_dockerfile(path: &str, sources: &mut Sources) -> Result<Dockerfile, Finding> {
    let start = disk::read(Path::new(path), sources)?;
    let text = sources.text_from(start).to_owned();
    Ok(Dockerfile { start, text })
}

fn read_categories(sources: &mut Sources) -> Result<Option<Vec<String>>, Finding> {
    #[derive(Default, Deserialize)]
    struct File {
        categories: Vec<String>,
    }

    let path = std::env::var_os("OPERATOR_BUNDLE_CATEGORIES").unwrap_or_default();
    if path.is_empty() {
        return Ok(None);
    }

    let start = disk::read(Path::new(&path), sources)?;
    let file: Option<File> = typed::parse(start, sources).map_err(|(pos, error)| {
        let cause = format!("the file in `OPERATOR_BUNDLE_CATEGORIES` cannot be read: {error}");
        let fix = "give it a list called `categories`";
        Code::InvalidSetting.at(pos, cause).help(fix)
    })?;
    Ok(Some(file.unwrap_or_default().categories))
}
