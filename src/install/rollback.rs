//! Undoes the parts of a failed install that would stand in the way of others, or of the next.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::course::Course;
use super::marks::{self, Release};
use super::objects::Edges;
use super::plan::Plan;
use super::run::delete_catalogs_but;
use super::snapshot::{Focus, Snapshot, observe};
use super::{Site, locate, uninstall, watch};
use crate::cluster::{Cluster, Dependents, Error};
use crate::finding::{Finding, progress, shell_quoted};
use crate::model::live::Live;
use crate::model::live::olm_v0::{self, InstallPlan, LiveCsv, Subscription};
use crate::model::live::resource::{CSV, INSTALL_PLAN, SUBSCRIPTION};
use crate::model::olm::OlmVersion;

/// How long one retry of an InstallPlan is given to end.
const LONGEST_RETRY: Duration = Duration::from_secs(5);

/// Leaves a failed install for `explain install` and kubectl to look at, unless it holds up other
/// operators. Returns a remark on what is left.
pub fn after_failure(cluster: &Cluster, plan: &Plan) -> Result<Option<String>, Error> {
    let site = &plan.setup.site;
    if matches!(plan.course, Course::Keep(_)) {
        return Ok(None);
    }
    let snapshot = observe(cluster, site, &Focus::Operator)?;
    if site.olm == OlmVersion::V0 && holds_up_others(cluster, plan, &snapshot)? {
        withdraw(cluster, plan)?;
        let remark = "The attempt was withdrawn, because OLM would change no other operator in \
                      the namespace while it stood.";
        return Ok(Some(remark.to_owned()));
    }
    let has_taken_over = snapshot.installed_release() == Some(&plan.release.name)
        && snapshot.csvs().count() <= 1
        && snapshot.deployments().all(|it| it.is_rolled_out());
    Ok(Some(match plan.course.running() {
        Some(old) if has_taken_over && old.name != plan.release.name => format!(
            "`{}` became ready, so it has replaced `{}`. Install a corrected release with a \
             higher version.",
            plan.release.name, old.name
        ),
        Some(old) => format!(
            "bundlesmith has not removed `{}`. Install a corrected release to try again.",
            old.name
        ),
        None => format!(
            "Install a corrected release to try again, or remove this one: bundlesmith bundle \
             uninstall {} --namespace {}",
            shell_quoted(&site.package),
            site.namespace
        ),
    }))
}

/// OLM v0 resolves a namespace as a whole. A catalog that does not answer, a requirement that
/// cannot be met or a bundle that cannot be unpacked stops it before it makes any plan.
fn holds_up_others(cluster: &Cluster, plan: &Plan, snapshot: &Snapshot) -> Result<bool, Error> {
    let site = &plan.setup.site;
    let subscriptions = cluster.api(SUBSCRIPTION, site.namespace()).list()?;
    let has_others = subscriptions
        .iter()
        .any(|it| Subscription::of(it).package() != site.package.as_str());

    let is_asked = snapshot.request().and_then(Release::of).as_ref() == Some(&plan.release);
    let mut plans = snapshot.all(INSTALL_PLAN).map(InstallPlan::of);
    let is_planned = plans.any(|it| it.releases().contains(&plan.release.name))
        || snapshot.csv(&plan.release.name).is_some();
    Ok(has_others && !(is_asked && is_planned))
}

fn withdraw(cluster: &Cluster, plan: &Plan) -> Result<(), Error> {
    let Plan { setup, release, .. } = plan;
    let subscription = locate::subscription(cluster, &setup.site)?;
    let subscription = subscription.as_ref().map(Live::of);
    let mut asked = subscription.and_then(Release::of);

    if let Some(subscription) = subscription.filter(|_| asked.as_ref() == Some(release)) {
        asked = plan.course.running().cloned();
        match &asked {
            Some(old) => {
                cluster.apply(&setup.catalog(old))?;
                cluster.apply(&setup.request(old, None, Edges::Followed))?;
            }
            None => cluster.delete(subscription)?,
        }
    }
    let kept = asked.map(|it| marks::catalog_name(&setup.site.package, &it.catalog));
    delete_catalogs_but(cluster, &setup.site, &kept.unwrap_or_default())
}

/// Returns OLM v0 to the release `old`. OLM has no step for this: after a failed upgrade it keeps
/// the old CSV in `Replacing` for good, and plans nothing more.
pub fn take_back_upgrade(cluster: &Cluster, site: &Site, old: &Release) -> Result<(), Finding> {
    progress::say(&format!(
        "Taking back the failed upgrade from `{}`",
        old.name
    ));
    let name = marks::install_name(&site.package);
    let subscriptions = cluster.api(SUBSCRIPTION, site.namespace());
    let csvs = cluster.api(CSV, site.namespace());

    let snapshot = observe(cluster, site, &Focus::Operator)?;
    // OLM would go on retrying a plan that has not ended.
    for plan in snapshot.all(INSTALL_PLAN).map(InstallPlan::of) {
        if plan.phase() != "Complete" && plan.releases().len() == 1 {
            cluster.delete(plan.live())?;
        }
    }
    for failed in snapshot
        .csvs()
        .map(LiveCsv::live)
        .filter(|it| it.name() != old.name)
    {
        delete_for_good(cluster, site, failed.name())?;
        uninstall::delete_roles_of(cluster, failed.name(), site)?;
    }

    if snapshot
        .csv(&old.name)
        .is_some_and(|csv| csv.phase() == "Replacing")
    {
        csvs.merge_status(&old.name, &olm_v0::reinstall_status())?;
    }
    Ok(subscriptions.merge_status(&name, &olm_v0::status_at(&old.name))?)
}

/// Deletes a failed CSV until it stays away. OLM may be in the middle of a retry when its plan is
/// deleted, and then creates the CSV once more.
fn delete_for_good(cluster: &Cluster, site: &Site, name: &str) -> Result<(), Finding> {
    let csvs = cluster.api(CSV, site.namespace());
    let last_seen = Cell::new(Instant::now());
    watch::until(cluster, "OLM to let go of the failed release", || {
        if csvs.has(name)? {
            // The failed CSV has taken over the Deployments, in which the old release's pods run.
            csvs.delete(name, Dependents::Kept)?;
            last_seen.set(Instant::now());
        }
        Ok(last_seen.get().elapsed() >= LONGEST_RETRY)
    })
}
