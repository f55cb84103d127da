//! `bundle submit`: runs the checks of a hub's pipeline, and copies the bundle to a checkout.

mod ci_file;
mod destination;
mod next_steps;
mod placement;
mod upgrade;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::leaks;
use crate::check::operatorhub::repository::{self, Submission, placements};
use crate::check::operatorhub::{Check, Context, bundle, placeholders};
use crate::disk::{self, Changes, TargetLock};
use crate::finding::{Code, Finding, Outcome, Report, printable};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::NO_VERSION;
use crate::model::operatorhub::bundle_outline::BundleOutline;
use crate::model::operatorhub::hub::Hub;
use crate::model::operatorhub::release_config::{self, ReleaseConfig};
use crate::oci::registry::Transport;
use crate::project::config::{Fill, Submit};
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::{image_named_by, open, pull_current};
use crate::store::operatorhub::{Checkout, read_releases};
use crate::text::source::Sources;
use crate::text::yaml::{self, Node};
use ci_file::PlannedCi;
use destination::Destination;
use placement::Templates;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Check,
    Write,
}

/// Checks the bundle and, in `Mode::Write`, copies it into `repo`. Returns the message to print.
pub fn submit(
    path: &Path,
    repo: &Path,
    settings: Submit,
    mode: Mode,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    let checkout = Checkout::open(repo, &mut report.sources)?;
    leaks::deny_before_publishing(report);
    let bundle = match image_named_by(path) {
        Some(name) => pull_current(name, Purpose::Publish, transport, report)?.0,
        None => open(path, Purpose::Publish, transport, report)?,
    };
    let hub = serde_json::json!(checkout.hub());
    report.results.insert("hub".to_owned(), hub);
    let planned = PlannedSubmission::new(path, bundle, checkout, settings, mode, report)?;
    upgrade::warn_of_breaks(&planned.bundle, &planned.predecessors, report);
    report.check_allow_flags();
    report.stop_on_errors()?;

    if mode == Mode::Check {
        return Ok(planned.verdict());
    }
    Ok(planned.write()?)
}

/// A release that has been checked against a checkout, and can be written into it.
pub struct PlannedSubmission {
    bundle: Bundle,
    checkout: Checkout,
    to: Destination,
    ci: PlannedCi,
    /// Whether the checkout has this release already.
    pub is_released: bool,
    /// The folders of the releases that this one follows in the checkout.
    pub predecessors: Vec<PathBuf>,
    _lock: Option<TargetLock>,
}

impl PlannedSubmission {
    /// Runs the pipeline's checks on `bundle`, whose folder or image is `path`, and reports their findings.
    pub fn new(
        path: &Path,
        mut bundle: Bundle,
        checkout: Checkout,
        mut settings: Submit,
        mode: Mode,
        report: &mut Report,
    ) -> Outcome<PlannedSubmission> {
        settings.fill(&bundle.csv().version().unwrap_or(NO_VERSION));
        let to = Destination::find(path, &bundle, &checkout)?;
        // Lock the package's folder, so that of two runs that write, the later sees the other's work.
        let _lock = (mode == Mode::Write).then(|| disk::lock_target(&to.package_path));

        let others = read_releases(&to.package_path, &to.release_folder, &mut report.sources);
        bundle.other_channels = Some(others.channels());
        let release = outline(&bundle, &to, &report.sources);
        let is_released = to.is_released(&bundle, &release, &others, report)?;
        let is_new_package = others.is_empty() && (mode == Mode::Write || !to.is_in_place);
        let ci = PlannedCi::new(&to, is_new_package, &bundle, &checkout, &settings, report)?;
        let context = Context::read(&checkout, &to.package_folder, ci.view(), report);

        let mut templates = Templates::of(&to.package_path);
        let planner = placement::ConfigPlanner {
            path,
            bundle: &bundle,
            to: &to,
            is_released,
            hub: context.hub,
            ci: ci.view(),
            settings: &settings,
        };
        let config = planner.release_config(&mut templates, report)?;
        if let Some(content) = config.content {
            bundle
                .files
                .insert(release_config::FILE.to_owned(), content);
        }

        let submission = Submission {
            package_folder: &to.package_folder,
            release: &release,
            others: &others,
            ci: ci.view(),
            has_ci_file: ci.has_file(),
            release_config: ReleaseConfig::of(&config.tree),
            context: &context,
        };
        check_bundle(&bundle, &context, report);
        report.extend(repository::check(&submission));
        if report.stop_on_errors().is_ok() {
            check_placements(&bundle, &submission, &mut templates, report)?;
        }

        let folders = upgrade::predecessors(&submission).into_iter();
        let predecessors = folders.map(|it| to.package_path.join(it)).collect();
        Ok(PlannedSubmission {
            bundle,
            checkout,
            to,
            ci,
            is_released,
            predecessors,
            _lock: _lock.flatten(),
        })
    }

    pub fn hub(&self) -> Option<Hub> {
        self.checkout.hub()
    }

    fn verdict(&self) -> String {
        let name = printable(self.bundle.csv().name());
        match self.hub() {
            Some(hub) => format!("Bundle {name} passes the offline checks of {hub}\n"),
            None => format!(
                "Bundle {name} was checked as for {}. This hub's own checks are not known\n",
                Hub::default()
            ),
        }
    }

    /// The release's folder in the checkout.
    pub fn folder(&self) -> PathBuf {
        self.to.path()
    }

    /// Writes `ci.yaml` and the release's files into the checkout. Returns the message to print.
    pub fn write(&self) -> Result<String, Finding> {
        let mut changes = Changes::default();
        self.ci.plan(&mut changes);
        if !self.is_released {
            self.to.plan(&self.bundle.files, &mut changes);
        }
        let changed = changes.commit()?;

        let name = printable(self.bundle.csv().name());
        let ci = self.ci.path_to_commit(self.is_released);
        Ok(next_steps::describe(
            &name,
            changed,
            &self.checkout,
            &self.to,
            ci,
        ))
    }
}

fn outline(bundle: &Bundle, to: &Destination, sources: &Sources) -> BundleOutline {
    let csv = bundle.csv().object();
    let written = as_written(&csv.node, sources).unwrap_or_else(|| csv.node.clone());
    BundleOutline::new(
        to.release_folder.clone(),
        written,
        bundle.metadata.annotations.clone(),
    )
}

/// Parses an object again from its source text, to recover the empty fields that loading dropped.
fn as_written(object: &Node, sources: &Sources) -> Option<Node> {
    let (start, text) = sources.document_around(object.pos)?;
    let document = yaml::parse_stream(text, start).ok()?.documents.pop()?;
    (document.pos == object.pos).then_some(document)
}

/// Runs the checks that look only at the bundle, and not at the package's other releases.
fn check_bundle(bundle: &Bundle, context: &Context, report: &mut Report) {
    let mark = report.mark();
    let defaults = crate::check::default(bundle);
    report.extend(defaults.iter().cloned());

    // A hub applies the default rules in its install test, and in the checks that run operator-sdk's
    // validators. Where the repository waives those, downgrade the errors, except for leaked secrets.
    let mut waived = HashSet::new();
    if !Check::OF_DEFAULT_RULES.iter().any(|it| context.runs(*it)) {
        waived.extend(defaults);
    } else if !context.runs(Check::DeployableByOlm) {
        waived.extend(crate::check::seen_at_install(bundle));
    }
    report.tolerate_since(mark, |it| {
        waived.contains(it) && !matches!(it.code, Code::PrivateKey | Code::Credential)
    });
    leaks::scan_files_for_keys(bundle, report);

    let mut findings = bundle::check(bundle, context, &mut report.sources);
    // The validators only warn of the scaffold's image, which no user of the hub could run.
    findings.retain(|finding| finding.code != Code::ImagePlaceholder);
    findings.extend(placeholders::scaffold_images(bundle));
    report.extend(findings);
}

fn check_placements(
    bundle: &Bundle,
    submission: &Submission,
    templates: &mut Templates,
    report: &mut Report,
) -> Outcome<()> {
    for placement in submission.release_config.placements() {
        if let Some(mapping) = submission.ci.mapping(placement.template().or_empty()) {
            let template = templates.get(mapping, report)?;
            report.extend(placements::check(placement, template, bundle.csv()));
        }
    }
    Ok(())
}
