//! Objects in, a bundle in memory out. Nothing here touches the disk or the clock.

use std::collections::HashSet;

use super::Recipe;
use super::adjust::{self, Adjusted};
use super::assemble::decorate::decorate;
use super::assemble::{self, Facts};
use super::audit::{self, Ledger, workloads};
use super::resolve::certificates::Certificates;
use super::resolve::permissions::permissions;
use super::resolve::webhooks::routes;
use crate::finding::{Finding, Outcome, Report, say};
use crate::model::kube::{Collection, Kind, Object, ObjectId};
use crate::model::olm::bundle::{Bundle, Files, Metadata};
use crate::model::olm::{self, layout};
use crate::parallel;
use crate::project::base;
use crate::text::yaml;

/// The bundle without its CSV's file, which `stamp` adds.
pub fn build(objects: Vec<Object>, recipe: &Recipe, report: &mut Report) -> Outcome<Bundle> {
    let (config, mut findings) = (&recipe.config, Vec::new());
    let Adjusted {
        objects,
        mut superseded,
    } = adjust::adjust(objects, config, &report.sources, &mut findings);
    findings.extend(same_deployments(&objects));
    let base = match base::find(&objects, &recipe.package) {
        Some(base) => base,
        None => {
            findings.extend(
                recipe
                    .version
                    .is_none()
                    .then(|| say::no_version(Default::default())),
            );
            &base::built_in(&recipe.package, report)?
        }
    };
    let routes = routes(
        &objects,
        config.webhook_ports.unwrap_or_default(),
        &mut findings,
    );
    let permissions = permissions(&objects, &config.extra_service_accounts, &mut findings);
    let samples = assemble::samples(&objects);
    let facts = Facts {
        objects: &objects,
        routes: &routes,
        permissions: &permissions,
        samples: &samples,
    };
    let mut csv = assemble::assemble(base, &facts, &mut findings);
    decorate(&mut csv, recipe, &mut findings);

    let shipped = objects
        .iter()
        .filter(|object| has_own_file(object) && !permissions.folded.contains(&object.id));
    let shipped: HashSet<ObjectId> = shipped.map(|object| object.id).collect();
    let certificates = Certificates::new(&objects, &routes);
    certificates.report(&mut findings);
    workloads::scheduling(&objects, &certificates, &mut findings);
    workloads::default_account(&objects, &config.extra_service_accounts, &mut findings);
    superseded.extend(certificates.accounted_for());
    let ledger = Ledger {
        facts: &facts,
        base,
        csv: &csv,
        package: &recipe.package,
        shipped: &shipped,
        superseded: &superseded,
    };
    audit::audit(&ledger, &mut findings);

    let samples = samples.into_iter().cloned().collect();
    let files = objects
        .into_objects()
        .into_iter()
        .filter(|object| shipped.contains(&object.id));
    let (excluded, files): (Vec<_>, Vec<_>) =
        files.partition(|object| adjust::is_excluded(object, config));
    findings.extend(
        excluded
            .iter()
            .map(|object| say::excluded(object.name_pos(), object)),
    );
    let placed = layout::place(files, &mut findings);
    report.extend(findings);
    report.stop_if_fatal()?;

    let written = |(path, object): &(String, Object)| {
        (
            path.clone(),
            yaml::write_sized(object, object.size).into_bytes(),
        )
    };
    let files: Files = parallel::map(&placed, |(_, object)| object.size, written)
        .into_iter()
        .collect();
    let manifests = placed
        .into_iter()
        .map(|(_, object)| object)
        .filter(|object| object.kind != Kind::Scorecard)
        .collect();
    let annotations = recipe.labels().iter().collect();
    let metadata = Metadata {
        annotations,
        dependencies: recipe.dependencies(),
        properties: Vec::new(),
    };
    Ok(Bundle {
        csv,
        manifests,
        samples,
        metadata,
        files,
    })
}

pub fn time_text(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// Dates the CSV and writes its file.
pub fn stamp(bundle: &mut Bundle, package: &str, created_at: &str) {
    bundle.csv.annotate("createdAt", created_at);
    bundle.files.insert(
        layout::csv_path(package),
        yaml::write(&bundle.csv).into_bytes(),
    );
}

fn has_own_file(object: &Object) -> bool {
    match object.kind {
        Kind::Csv => false,
        Kind::Scorecard => !object.name().is_empty(),
        _ => olm::scope_of(object.kind_name()).is_some(),
    }
}

fn same_deployments(objects: &Collection) -> Vec<Finding> {
    let mut names = HashSet::new();
    let repeats = objects
        .of(Kind::Deployment)
        .filter(|deployment| !names.insert(deployment.name()));
    repeats
        .map(|deployment| say::same_deployment(deployment.name_pos(), deployment))
        .collect()
}
