//! `bundle install`: carries a plan out, and watches the result.

use std::time::Instant;

use super::course::Course;
use super::marks::{self, ATTEMPT, Attempt};
use super::objects::Edges;
use super::plan::Plan;
use super::request::{Request, choose_site};
use super::snapshot::{Focus, Snapshot};
use super::source::Source;
use super::watch::{self, Watch};
use super::{Crds, Site, locate, prompts, rights, rollback, summary, uninstall};
use crate::cluster::{Cluster, Error};
use crate::finding::{Code, Outcome, Report, printable, progress};
use crate::model::live::{Live, annotation_removal};
use crate::model::olm::OlmVersion;
use crate::oci::registry::{self, Transport};
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// What a dry run plans for.
pub enum Target<'a> {
    Cluster(&'a Cluster),
    /// Any cluster with this OLM.
    Olm(OlmVersion),
}

/// Returns the objects that an install would apply. They can be applied only if their catalog
/// exists, so that is pushed, unless doing so would publish a bundle that is only a folder so far.
pub fn dry_run(
    target: Target,
    source: &Source,
    request: &Request,
    report: &mut Report,
) -> Outcome<Vec<Node>> {
    let plan = match target {
        Target::Cluster(cluster) => Plan::on(
            cluster,
            choose_site(cluster, source, request)?,
            source,
            request,
            report,
        )?,
        Target::Olm(olm) => Plan::without_cluster(source, request, olm, report)?,
    };
    match (&plan.catalog, &source.unpushed) {
        (None, _) => {}
        (Some(_), None) => push(source, &plan, request.transport)?,
        (Some(_), Some((name, _))) => {
            let cause = "a dry run does not publish a folder, so these objects name images that \
                         may not exist";
            let fix = format!(
                "to apply them, run `bundlesmith bundle push`, and then this command on `{name}`"
            );
            report.add(Code::ImagesNotPushed.at(Pos::NONE, cause).help(fix));
        }
    }
    Ok(plan.setup.all(&plan.release))
}

/// Installs the bundle, proves that it works, and returns the closing lines.
pub fn install(
    cluster: &Cluster,
    source: &Source,
    request: &Request,
    report: &mut Report,
) -> Outcome<String> {
    let site = choose_site(cluster, source, request)?;
    rights::check(cluster, rights::to_install(&site))?;
    let plan = Plan::on(cluster, site, source, request, report)?;
    plan.check_objects(cluster)?;
    report.stop_on_errors()?;
    progress::say(&announcement(cluster, &plan));
    push(source, &plan, request.transport)?;
    if Instant::now() >= cluster.deadline {
        return Err(watch::timeout("the registry").into());
    }

    let site = &plan.setup.site;
    let watch = Watch {
        cluster,
        site,
        bundle: Some(&source.bundle),
    };
    let snapshot = match bring_up(&watch, &plan, report) {
        Ok(snapshot) => snapshot,
        Err(stop) => {
            let remark = rollback::after_failure(cluster, &plan);
            report
                .remarks
                .extend(remark.unwrap_or_default().map(|it| printable(&it)));
            return Err(stop);
        }
    };

    if let Some(request) = snapshot.request() {
        if edges_for(&plan) == Edges::Ignored {
            cluster.apply(&plan.setup.request(&plan.release, None, Edges::Followed))?;
        } else if Attempt::of(request).is_some() {
            cluster
                .api_of(request)
                .merge(request.name(), &annotation_removal(ATTEMPT))?;
        }
    }
    Ok(summary::of(&snapshot))
}

fn announcement(cluster: &Cluster, plan: &Plan) -> String {
    let name = &plan.release.name;
    let action = match &plan.course {
        Course::First => format!("Installing `{name}`"),
        Course::Afresh => format!("Installing `{name}` in place of a failed install"),
        Course::Keep(_) => format!("Checking `{name}`, which is installed"),
        Course::Retry { from } if from.name == *name => format!("Going back to `{name}`"),
        Course::Upgrade { from } | Course::Retry { from } => {
            format!("Upgrading `{}` to `{name}`", from.name)
        }
    };
    format!("{action} {}", plan.setup.site.whereabouts(cluster))
}

fn push(source: &Source, plan: &Plan, transport: Transport) -> Outcome<()> {
    if let Some((name, image)) = &source.unpushed {
        registry::push(name, image, transport)?;
        progress::say(&format!("Pushed the bundle {}", source.image));
    }
    if let Some(catalog) = &plan.catalog {
        catalog.push(transport)?;
        progress::say(&format!("Pushed the catalog {}", catalog.image));
    }
    Ok(())
}

fn bring_up(watch: &Watch, plan: &Plan, report: &mut Report) -> Outcome<Snapshot> {
    let Watch { cluster, site, .. } = *watch;
    if matches!(plan.course, Course::Afresh) {
        uninstall::remove(cluster, site, Crds::Kept)?;
    }
    if !matches!(plan.course, Course::Keep(_)) {
        subscribe(watch, plan, report)?;
    }
    let help_along = |snapshot: &Snapshot| {
        prompts::approve_own_plan(cluster, snapshot, &plan.release.name)?;
        prompts::prompt_for_conversion(cluster, snapshot)
    };
    watch.until_well(&Focus::Operator, help_along, report)
}

fn subscribe(watch: &Watch, plan: &Plan, report: &mut Report) -> Outcome<()> {
    let Watch { cluster, site, .. } = *watch;
    let Plan {
        setup,
        course,
        release,
        ..
    } = plan;
    for namespace in setup.namespaces() {
        cluster.apply(&namespace)?;
    }

    // OLM backs off for longer each time that it finds a catalog unready, so the request comes
    // after.
    let catalog = setup.catalog(release);
    let catalog_name = marks::catalog_name(&site.package, &release.catalog);
    cluster.apply(&catalog)?;
    let open_early = |snapshot: &Snapshot| prompts::open_catalog_early(cluster, snapshot);
    watch.until_well(&Focus::Catalog(catalog_name.clone()), open_early, report)?;

    for object in setup.prerequisites() {
        cluster.apply(&object)?;
    }
    let attempt = course
        .running()
        .cloned()
        .map_or(Attempt::FirstInstall, Attempt::UpgradeFrom);
    cluster.apply(&setup.request(release, Some(&attempt), edges_for(plan)))?;
    if let (Course::Retry { from }, OlmVersion::V0) = (course, site.olm) {
        rollback::take_back_upgrade(cluster, site, from)?;
    }
    delete_catalogs_but(cluster, site, &catalog_name)?;
    Ok(())
}

/// OLM v1 counts a failed release as installed, and no edge need lead from that one.
fn edges_for(plan: &Plan) -> Edges {
    match (&plan.course, plan.setup.site.olm) {
        (Course::Retry { .. }, OlmVersion::V1) => Edges::Ignored,
        _ => Edges::Followed,
    }
}

pub(super) fn delete_catalogs_but(cluster: &Cluster, site: &Site, kept: &str) -> Result<(), Error> {
    let catalogs = locate::catalogs(cluster, site)?;
    let mut others = catalogs.iter().map(Live::of).filter(|it| it.name() != kept);
    others.try_for_each(|catalog| cluster.delete(catalog))
}
