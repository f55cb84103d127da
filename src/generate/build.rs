//! Objects in, a bundle in memory out. Nothing here touches the disk or the clock.

use std::collections::HashSet;

use rayon::prelude::*;

use super::Recipe;
use crate::bundle::metadata::{BUILDER, BUILDER_ANNOTATION};
use crate::bundle::{Bundle, Files, Metadata, layout};
use crate::csv::{self, Csv, Facts, base};
use crate::finding::{Finding, Outcome, Report, say};
use crate::loss::{self, Ledger};
use crate::manifest::{Collection, Kind, Object, ObjectId};
use crate::resolve::certificates::Certificates;
use crate::resolve::permissions::permissions;
use crate::resolve::webhooks::routes;
use crate::{olm, yaml};

/// The bundle without its CSV's file, which `stamp` adds.
pub fn build(objects: Vec<Object>, recipe: &Recipe, report: &mut Report) -> Outcome<Bundle> {
    let objects = Collection::new(objects);
    let mut findings = same_deployments(&objects);
    let base = match base::find(&objects, &recipe.package) {
        Some(base) => base,
        None => &base::built_in(&recipe.package, report)?,
    };
    let routes = routes(&objects, recipe.settings.webhook_ports, &mut findings);
    let permissions = permissions(&objects, &recipe.settings.extra_service_accounts, &mut findings);
    let samples = csv::samples(&objects);
    let facts = Facts { objects: &objects, routes: &routes, permissions: &permissions, samples: &samples };
    let mut csv = csv::assemble(base, &facts, &mut findings);
    identify(&mut csv, recipe);

    let shipped = objects.iter().filter(|object| has_own_file(object) && !permissions.folded.contains(&object.id));
    let shipped: HashSet<ObjectId> = shipped.map(|object| object.id).collect();
    let certificates = Certificates::new(&objects, &routes);
    certificates.report(&mut findings);
    let superseded = certificates.accounted_for();
    let ledger = Ledger { facts: &facts, base, csv: &csv, package: &recipe.package, shipped: &shipped, superseded };
    loss::audit(&ledger, &mut findings);

    let samples = samples.into_iter().cloned().collect();
    let placed =
        layout::place(objects.into_objects().into_iter().filter(|object| shipped.contains(&object.id)), &mut findings);
    report.extend(findings);
    report.stop_if_fatal()?;

    let files: Files = placed
        .par_iter()
        .with_max_len(1)
        .map(|(path, object)| (path.clone(), yaml::write(object).into_bytes()))
        .collect();
    let manifests =
        placed.into_iter().map(|(_, object)| object).filter(|object| object.kind != Kind::Scorecard).collect();
    let metadata = Metadata { annotations: recipe.labels().iter().collect(), ..Metadata::default() };
    Ok(Bundle { csv, manifests, samples, metadata, files })
}

/// Dates the CSV and writes its file.
pub fn stamp(bundle: &mut Bundle, package: &str, created_at: &str) {
    bundle.csv.annotate("createdAt", created_at);
    bundle.files.insert(layout::csv_path(package), yaml::write(&bundle.csv).into_bytes());
}

fn identify(csv: &mut Csv, recipe: &Recipe) {
    if let Some(version) = &recipe.version {
        csv.0.node.make("metadata").set("name", format!("{}.v{version}", recipe.package));
        csv.0.node.make("spec").set("version", version.to_string());
    }
    csv.annotate(BUILDER_ANNOTATION, BUILDER);
    csv.annotate("operators.operatorframework.io/project_layout", &recipe.layout);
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
    let repeats = objects.of(Kind::Deployment).filter(|deployment| !names.insert(deployment.name()));
    repeats.map(|deployment| say::same_deployment(deployment.name_pos(), deployment)).collect()
}
