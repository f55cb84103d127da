//! Works out the settings that turn a plainly generated bundle into the committed one.

mod csv;
mod images;
mod metadata;
mod objects;

use semver::Version;

use super::committed::Committed;
use super::settings::Settings;
use super::trial::{Built, Trial};
use super::{quietly, versioned};
use crate::finding::{Outcome, Report};
use crate::model::olm::csv::Csv;

pub use objects::kept_files;

type Step = fn(Comparison, &mut Settings);

/// Each step sees the bundle that the settings of the steps before it give. So a step comes after
/// those that may already set its fields, as `images` does for `relatedImages`.
const STEPS_ON_MANIFESTS: &[Step] = &[
    objects::add_accounts,
    objects::drop_idle_accounts,
    objects::exclude,
    objects::keep,
    images::replace,
    images::set_variables,
    images::set_container_image,
    images::add_related,
    csv::add_labels_and_annotations,
    csv::order_owned_crds,
];

/// The steps that give right settings even if the input's manifests could not be read.
const OTHER_STEPS: &[Step] = &[
    csv::set_upgrade_rules,
    metadata::set_channels,
    metadata::add_labels,
    metadata::add_dockerfile_labels,
    metadata::set_dependencies,
];

/// The committed bundle, and the one that the settings so far give.
#[derive(Clone, Copy)]
struct Comparison<'a> {
    committed: &'a Committed,
    built: &'a Built,
    /// The bundle that the plain settings give.
    plain: &'a Built,
}

impl<'a> Comparison<'a> {
    fn version(self) -> &'a Version {
        &self.committed.version
    }

    fn committed_csv(self) -> Csv<'a> {
        self.committed.bundle.csv()
    }

    fn built_csv(self) -> Csv<'a> {
        self.built.bundle.csv()
    }

    /// Returns a committed image as a setting should have it.
    fn versioned_image(self, image: &str) -> String {
        versioned::image(image, operator_image(self.committed_csv()), self.version())
    }
}

fn operator_image(csv: Csv<'_>) -> &str {
    csv.manager()
        .map_or("", |it| it.container.image().or_empty())
}

pub fn settings(trial: &Trial, committed: &Committed, report: &mut Report) -> Outcome<Settings> {
    let mut settings = trial.plain_settings();
    let plain = quietly(report, |report| trial.build(&settings.text(), report))?;
    let mut latest = None;
    let first_steps = STEPS_ON_MANIFESTS.iter().filter(|_| trial.has_manifests());
    for step in first_steps.chain(OTHER_STEPS) {
        let comparison = Comparison {
            committed,
            built: latest.as_ref().unwrap_or(&plain),
            plain: &plain,
        };
        let mut changed = settings.clone();
        step(comparison, &mut changed);
        if changed == settings {
            continue;
        }

        // A step whose settings give no bundle is dropped, and its fields stay as differences.
        let (built, _) = report.rehearse(None, |report| trial.build(&changed.text(), report));
        if built.is_some() {
            settings = changed;
            latest = built;
        }
    }
    Ok(settings)
}
