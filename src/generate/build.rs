//! Builds a bundle in memory from Kubernetes objects, without using the disk or the clock.

use std::collections::{HashMap, HashSet};

use super::adjust::{self, Adjusted};
use super::assemble::decorate::decorate;
use super::assemble::{self, Facts, chart};
use super::audit::{self, AuditInput};
use super::replace::replace_images;
use super::resolve::certificates::Certificates;
use super::resolve::permissions::permissions;
use super::resolve::portable::Portable;
use super::resolve::webhooks::routes;
use super::{Patcher, Recipe, input_facts};
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::{Collection, Kind, Object, ObjectId, ObjectView};
use crate::model::olm::bundle::{Bundle, Files, Metadata};
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::Draft;
use crate::model::olm::input_facts::InputFacts;
use crate::model::olm::{self, layout};
use crate::parallel;
use crate::project::base;
use crate::text::source::Pos;
use crate::text::yaml;

/// Builds the bundle and its manifest files. `stamp` adds the CSV's file once the date is known.
pub fn build(objects: Vec<Object>, recipe: &Recipe, report: &mut Report) -> Outcome<Bundle> {
    let mut patcher = Patcher::new(&recipe.patches);
    let objects = patcher.patch_input(objects, report)?;

    let mut findings = Vec::new();
    let input = adjust::adjust(objects, &recipe.config, &report.sources, &mut findings);
    check_deployment_names(&input.objects, &mut findings);
    let base = match base::find(input.objects.of(Kind::Csv), &recipe.package) {
        Some(base) => base,
        None => &placeholder_base(recipe, &mut findings, report)?,
    };
    let patch_csv = |csv: Csv| patcher.patch_csv(csv, base.name(), report);
    let mut compiled = compile(&input, Csv::assume(base), recipe, patch_csv, &mut findings);
    // Update the CSV's name again, since a patch may have set `spec.release`.
    compiled.csv.name_as_rebuild(&recipe.package);
    patcher.finish(report);
    compiled.csv.view().attribute_parts(report);

    let mut shipped = input.objects.into_objects();
    shipped.retain(|object| compiled.shipped.contains(&object.id));
    for binding in &mut shipped {
        if let Some(indexes) = compiled.local_subjects.get(&binding.id) {
            binding.make_subjects_portable(indexes);
        }
    }
    adjust::remove_excluded_files(&mut shipped, &recipe.config, &mut findings);
    replace_images(
        &mut compiled.csv,
        &mut shipped,
        &recipe.config,
        &mut findings,
    );
    let placed = layout::place(shipped, &mut findings);
    report.extend(findings);
    report.stop_if_fatal()?;

    let files = write_files(&placed);
    let mut manifests: Vec<_> = placed.into_iter().map(|(_, object)| object).collect();
    manifests.retain(|object| object.kind != Kind::Scorecard);
    let metadata = Metadata {
        annotations: recipe.annotations(),
        dependencies: recipe.dependencies(),
        properties: Vec::new(),
    };
    Ok(Bundle {
        draft: compiled.csv,
        manifests,
        samples: compiled.samples,
        input: compiled.input,
        metadata,
        files,
        requested_kube: None,
        other_channels: None,
        choices: recipe.choices(),
        origin: String::new(),
    })
}

struct Compiled {
    csv: Draft,
    samples: Vec<Object>,
    input: InputFacts,
    /// The objects that are written to the bundle as separate manifest files.
    shipped: HashSet<ObjectId>,
    /// For each binding in `portableBindings`, the indexes of the operator's own subjects.
    local_subjects: HashMap<ObjectId, Vec<usize>>,
}

/// Resolves the input, assembles and patches the CSV, and audits the CSV against the input.
fn compile(
    input: &Adjusted,
    base: Csv,
    recipe: &Recipe,
    patch_csv: impl FnOnce(Csv) -> Option<Draft>,
    findings: &mut Vec<Finding>,
) -> Compiled {
    let objects = &input.objects;
    let config = &recipe.config;
    let routes = routes(objects, config.webhook_ports.unwrap_or_default(), findings);
    let certificates = Certificates::new(objects, &routes);
    let input_facts = input_facts::gather(objects, &routes, &certificates, recipe);
    let portable = Portable::find(objects, config, &input_facts, findings);
    let permissions = permissions(objects, config, &portable, findings);
    let samples = assemble::samples(objects);
    let facts = Facts {
        objects,
        routes: &routes,
        permissions: &permissions,
        samples: &samples,
    };
    let mut csv = assemble::assemble(base, &facts, findings);
    let mut examples: Vec<_> = samples.iter().copied().cloned().collect();
    if let Some(chart) = &recipe.chart {
        findings.extend_from_slice(&chart.findings);
        chart::fill_listing(&mut csv, chart, findings);
        chart::describe_crds(&mut csv, chart);
        examples.extend(chart::more_examples(
            base, chart, objects, &samples, findings,
        ));
        csv.set_examples(&examples.iter().collect::<Vec<_>>());
    }
    if recipe.chart.is_some() || config.csv.describe_from_schemas {
        assemble::describe_from_schemas(&mut csv, objects);
    }
    decorate(&mut csv, recipe, findings);

    let files = objects.iter().filter(|object| has_own_file(object));
    let mut shipped: HashSet<_> = files.map(|object| object.id).collect();
    shipped.retain(|id| !permissions.folded.contains(id));
    for sample in &samples {
        if olm::is_namesake(sample.group(), sample.kind_name()) {
            shipped.remove(&sample.id);
        }
    }
    let mut superseded = certificates.superseded();
    superseded.extend(&input.superseded);
    let mut own_secrets = certificates.own_secrets();
    own_secrets.extend_from_slice(&input.replaced);
    let mut audit_input = AuditInput {
        facts: &facts,
        certificates: &certificates,
        base,
        csv: csv.view(),
        examples: &examples,
        package: &recipe.package,
        shipped: &shipped,
        superseded: &superseded,
        own_secrets: &own_secrets,
    };
    audit::report_losses(&audit_input, findings);
    let patched = patch_csv(csv.view());
    audit_input.csv = patched.as_ref().unwrap_or(&csv).view();
    audit::check_patched(&audit_input, findings);
    Compiled {
        csv: patched.unwrap_or(csv),
        samples: examples,
        input: input_facts,
        local_subjects: portable.local_subjects(),
        shipped,
    }
}

fn placeholder_base(
    recipe: &Recipe,
    findings: &mut Vec<Finding>,
    report: &mut Report,
) -> Outcome<Object> {
    if recipe.version.is_none() {
        let cause = "the bundle's version is 0.0.0: there is no base to take one from";
        let fix = "pass `--version`";
        findings.push(Code::SettingDoubtful.at(Pos::NONE, cause).help(fix));
    }
    let built_in = base::built_in(&recipe.package, report)?;
    match &recipe.chart {
        Some(chart) => Ok(chart::without_placeholders(built_in, chart, findings)),
        None => Ok(built_in),
    }
}

fn check_deployment_names(objects: &Collection, findings: &mut Vec<Finding>) {
    let mut names = HashSet::new();
    for deployment in objects.all::<Deployment>() {
        if !names.insert(deployment.name()) {
            let cause = format!("{deployment} is declared twice, differently");
            let fix = "rename or remove one of them: OLM installs everything into one namespace";
            findings.push(Code::ObjectConflict.at(deployment, cause).help(fix));
        }
    }
}

fn has_own_file(object: &Object) -> bool {
    match object.kind {
        Kind::Csv => false,
        Kind::Scorecard => !object.name().is_empty(),
        _ => olm::scope_of(object.kind_name()).is_some(),
    }
}

fn write_files(placed: &[(String, Object)]) -> Files {
    let write = |(path, object): &(String, Object)| {
        let text = yaml::write_sized(&object.node, object.size);
        (path.clone(), text.into_bytes())
    };
    let files = parallel::map(placed, |(_, object)| object.size, write);
    files.into_iter().collect()
}

pub fn time_text(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// Sets the CSV's `createdAt` annotation, and adds the serialized CSV to the bundle's files.
pub fn stamp(bundle: &mut Bundle, recipe: &Recipe, created_at: &str) {
    bundle.draft.set_created_at(created_at);
    let tree = &bundle.csv().object().node;
    // Match operator-sdk, which rewrites the CSV with another YAML library after pinning images.
    let text = if recipe.config.use_image_digests {
        yaml::write_v3(tree)
    } else {
        yaml::write(tree)
    };
    let path = layout::csv_path(&recipe.package);
    bundle.files.insert(path, text.into_bytes());
}
