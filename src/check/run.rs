//! `bundle validate`: the default rules, and the optional ones that the user selects.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Validator, Values};
use crate::check;
use crate::disk;
use crate::finding::{Finding, Outcome, Report, say};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images;
use crate::oci::registry::{self, Transport};
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;
use crate::text::source::{Pos, Sources};

use super::optional::external;
pub use super::optional::select::{describe, select};

#[derive(Default)]
pub struct Validation {
    pub optional: Vec<&'static Validator>,
    /// `--optional-values`
    pub values: Vec<(String, String)>,
    /// Programs that speak operator-sdk's protocol for validators.
    pub external: Vec<PathBuf>,
    pub transport: Transport,
}

impl Validation {
    pub fn run(&self, bundle: &Bundle, folder: &Path, report: &mut Report) -> Outcome<()> {
        report.extend(check::default(bundle));
        let is_known = |key: &str| {
            !self.external.is_empty()
                || ["k8s-version", "index-path", "container-tools"].contains(&key)
        };
        let unknown = self.values.iter().filter(|(key, _)| !is_known(key));
        report.extend(unknown.map(|(key, _)| {
            say::setting_unused(
                Pos::NONE,
                "--optional-values",
                key,
                "value that a validator takes",
            )
        }));
        if !self.optional.is_empty() {
            let mut values = self.values(&mut report.sources)?;
            if self
                .optional
                .iter()
                .any(|validator| validator.name == check::MULTIARCH)
            {
                self.look_up_platforms(bundle, &mut values, report);
            }
            report.extend(
                self.optional
                    .iter()
                    .flat_map(|validator| validator.run(bundle, &values)),
            );
        }
        if !self.external.is_empty() {
            report.extend(external::run_all(&self.external, bundle, folder)?);
        }
        report.stop_on_errors()
    }

    fn look_up_platforms(&self, bundle: &Bundle, values: &mut Values, report: &mut Report) {
        let images = images::images(&bundle.csv);
        let results = registry::platforms(
            &images.keys().map(String::as_str).collect::<Vec<_>>(),
            self.transport,
        );
        for ((image, pos), result) in images.into_iter().zip(results) {
            match result {
                Ok(platforms) => drop(
                    values
                        .platforms
                        .insert(image, platforms.into_iter().collect()),
                ),
                Err(finding) => report.add(say::platforms_unknown(pos, finding.cause, finding.fix)),
            }
        }
    }

    fn values(&self, sources: &mut Sources) -> Result<Values, Finding> {
        let mut values = Values {
            categories: own_categories(sources)?,
            ..Values::default()
        };
        for (key, value) in &self.values {
            match key.as_str() {
                "k8s-version" => {
                    values.kube_version = Some(
                        value
                            .parse()
                            .map_err(|()| say::invalid_kube_version(Pos::NONE, value))?,
                    );
                }
                "index-path" => {
                    let start = disk::read(Path::new(value), sources)?;
                    values.dockerfile = Some((start, sources.text_from(start).to_owned()));
                }
                // Other values are for validators that need a container engine, or for external ones.
                _ => {}
            }
        }
        Ok(values)
    }
}

fn own_categories(sources: &mut Sources) -> Result<Option<Vec<String>>, Finding> {
    #[derive(Default, Deserialize)]
    struct File {
        categories: Vec<String>,
    }
    let Some(path) = std::env::var_os("OPERATOR_BUNDLE_CATEGORIES").filter(|path| !path.is_empty())
    else {
        return Ok(None);
    };
    let start = disk::read(Path::new(&path), sources)?;
    let file: Option<File> = crate::text::typed::parse(start, sources)
        .map_err(|(pos, error)| say::invalid_categories(pos, error))?;
    Ok(Some(file.unwrap_or_default().categories))
}

pub fn open_valid(
    bundle: &Path,
    purpose: Purpose,
    transport: Transport,
    report: &mut Report,
) -> Outcome<Bundle> {
    let opened = open(bundle, purpose, transport, report)?;
    Validation::default()
        .run(&opened, bundle, report)
        .map(|()| opened)
}
