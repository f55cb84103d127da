//! What an install does to keep OLM v0 moving, on each snapshot that it takes.
//!
//! Nothing here may write to the Subscription. After a few conflicts OLM gives up recording its plan
//! there, and then never upgrades the operator.

use super::snapshot::Snapshot;
use super::{locate, marks};
use crate::cluster::{Cluster, Error};
use crate::model::live::Live;
use crate::model::live::olm_v0::{self, InstallPlan, Subscription};
use crate::model::live::resource::{CATALOG_SOURCE, INSTALL_PLAN, SERVICE, SUBSCRIPTION};

/// One manual Subscription makes every plan of its namespace wait. Ours is approved if it changes
/// no other operator. That must not happen before the plan asks, or it never gets a status.
pub fn approve_own_plan(
    cluster: &Cluster,
    snapshot: &Snapshot,
    release: &str,
) -> Result<(), Error> {
    let mut plans = snapshot.all(INSTALL_PLAN).map(InstallPlan::of);
    let Some(plan) =
        plans.find(|it| it.phase() == "RequiresApproval" && it.releases().contains(release))
    else {
        return Ok(());
    };
    let subscriptions = cluster
        .api(SUBSCRIPTION, snapshot.site.namespace())
        .list()?;
    let mut others = subscriptions
        .iter()
        .map(Subscription::of)
        .filter(|it| it.current() != release);
    if plan.approved().is_true()
        || others.any(|it| plan.releases().contains(it.current().or_empty()))
    {
        return Ok(());
    }
    cluster
        .api_of(plan.live())
        .merge(plan.live().name(), &olm_v0::approval())
}

/// OLM v0 sometimes runs a plan twice, and the second run undoes the conversion webhook that it has
/// set in a CRD. It repairs that when the CSV next changes, which may not be for many minutes.
pub fn prompt_for_conversion(cluster: &Cluster, snapshot: &Snapshot) -> Result<(), Error> {
    let Some(csv) = snapshot
        .newest_csv()
        .filter(|_| snapshot.unwired_crd().is_some())
    else {
        return Ok(());
    };
    locate::if_allowed(
        cluster
            .api_of(csv.live())
            .merge(csv.live().name(), &marks::touch(snapshot.now)),
    )
}

/// Lets OLM reach the catalog as soon as opm listens, which it does only once it can answer. The
/// probes that OLM gives the pod run every ten seconds, and would take twenty to call it ready.
pub fn open_catalog_early(cluster: &Cluster, snapshot: &Snapshot) -> Result<(), Error> {
    let Some(catalog) = snapshot.all(CATALOG_SOURCE).next().map(Live::of) else {
        return Ok(());
    };
    let services = cluster.api(SERVICE, catalog.namespace());
    let service = locate::if_allowed(services.get(catalog.name()))?;
    if service.is_some_and(|it| Live::of(&it).is_owned_by(catalog)) {
        locate::if_allowed(services.merge(catalog.name(), &olm_v0::unready_pods_published()))?;
    }
    Ok(())
}
