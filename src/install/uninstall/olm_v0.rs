//! Removes an install from OLM v0, which by itself leaves the CSV and whatever has no namespace.

use std::collections::{BTreeSet, HashSet};

use super::{Crds, delete_all, delete_crds, wait_until_gone};
use crate::cluster::{Cluster, Dependents, Error};
use crate::finding::Finding;
use crate::install::locate::{self, if_allowed};
use crate::install::{Site, crds, marks, rights};
use crate::model::live::Live;
use crate::model::live::olm_v0::{self, InstallPlan, LiveCsv, NOT_COPIED, Step, Subscription};
use crate::model::live::resource::{
    CLUSTER_ROLE, CLUSTER_ROLE_BINDING, CRD, CSV, DEPLOYMENT, INSTALL_PLAN, MUTATING_WEBHOOKS,
    OPERATOR, OPERATOR_GROUP, ROLE, ROLE_BINDING, Resource, SUBSCRIPTION, VALIDATING_WEBHOOKS,
};
use crate::model::olm::{Scope, scope_of};
use crate::text::yaml::Node;

pub fn remove(cluster: &Cluster, site: &Site, choice: Crds) -> Result<Vec<Node>, Finding> {
    let subscription = Vec::from_iter(locate::subscription(cluster, site)?);
    let csvs = locate::csvs(cluster, site)?;
    let Planned { created, adopted } = match subscription.first() {
        Some(subscription) => planned_objects(cluster, site, Subscription::of(subscription))?,
        None => Planned::default(),
    };
    let (planned_crds, shipped): (Vec<_>, Vec<_>) = created
        .into_iter()
        .partition(|it| Live::of(it).kind() == CRD.kind);

    let crds = crds_of(cluster, &csvs, planned_crds)?;
    let mut doomed_crds: &[Node] = &[];
    if choice == Crds::Deleted {
        crds::check_deletable(cluster, site, &crds)?;
        doomed_crds = &crds;
    }
    let doomed = [doomed_crds, &shipped, &subscription, &csvs]
        .into_iter()
        .flatten();
    rights::check(cluster, doomed.map(|it| rights::on("delete", Live::of(it))))?;

    delete_crds(cluster, doomed_crds)?;
    // Only the Subscription's plans tell of these, and the plans go with the Subscription.
    for object in adopted.iter().map(Live::of) {
        release(cluster, object, &csvs)?;
    }
    delete_all(cluster, &shipped)?;
    // Nothing else would show that these are ours, if the run broke off after the next step.
    for csv in csvs.iter().map(Live::of) {
        cluster
            .api_of(csv)
            .merge(csv.name(), &marks::shared(Node::default()))?;
    }
    delete_all(cluster, &subscription)?;
    // A plan that was under way may have created a CSV by now.
    let csvs = locate::csvs(cluster, site)?;
    let mut going = csvs.clone();
    for csv in csvs.iter().map(Live::of) {
        going.extend(
            cluster
                .api(DEPLOYMENT, site.namespace())
                .labelled(&olm_v0::owned_by(csv.name(), &site.namespace))?,
        );
    }
    delete_all(cluster, &going)?;
    wait_until_gone(cluster, "OLM to remove the operator", &going)?;

    for csv in csvs.iter().map(Live::of) {
        delete_roles_of(cluster, csv.name(), site)?;
    }
    if choice == Crds::Kept {
        if_allowed(delete_roles_for_crds(cluster, site, &crds))?;
    }
    if let Some(group) = spare_group(cluster, site)? {
        cluster.delete(Live::of(&group))?;
        delete_roles_of(cluster, Live::of(&group).name(), site)?;
    }
    let operator = format!("{}.{}", site.package, site.namespace);
    if_allowed(
        cluster
            .api(OPERATOR, None)
            .delete(&operator, Dependents::Deleted),
    )?;
    Ok(crds)
}

/// The objects, other than CSVs, that OLM's plans have installed from the package's bundles.
#[derive(Default)]
struct Planned {
    created: Vec<Node>,
    /// Those that were there before the Subscription, or that another operator's plans also name.
    adopted: Vec<Node>,
}

fn planned_objects(
    cluster: &Cluster,
    site: &Site,
    subscription: Subscription,
) -> Result<Planned, Error> {
    let mut plans = if_allowed(cluster.api(INSTALL_PLAN, None).list())?;
    if plans.is_empty() {
        plans = cluster.api(INSTALL_PLAN, site.namespace()).list()?;
    }

    let catalog_prefix = format!("{}-", marks::install_name(&site.package));
    let mut own = Vec::new();
    let mut of_others = HashSet::new();
    for plan in plans.iter().map(InstallPlan::of) {
        let is_here = plan.live().namespace() == site.namespace();
        for step in plan.steps() {
            let hash = step.catalog().or_empty().strip_prefix(&catalog_prefix);
            if is_here && hash.is_some_and(|it| !it.contains('-')) {
                own.push(step);
            } else if is_here || !is_namespaced(step) {
                of_others.insert((step.kind(), step.name()));
            }
        }
    }

    let mut planned = Planned::default();
    let mut seen = HashSet::new();
    for step in own {
        let id = (step.kind(), step.name());
        if step.kind() == CSV.kind || !seen.insert(id) {
            continue;
        }
        let api_version = step.api_version();
        let namespace = site.namespace().filter(|_| is_namespaced(step));
        let api = cluster.api(
            Resource::new(&api_version, step.kind().or_empty()),
            namespace,
        );
        let Some(object) = if_allowed(api.get_metadata(step.name().or_empty()))? else {
            continue;
        };
        let is_older =
            Live::of(&object).created_at().time() < subscription.live().created_at().time();
        if is_older || of_others.contains(&id) {
            planned.adopted.push(object);
        } else {
            planned.created.push(object);
        }
    }
    Ok(planned)
}

/// OLM makes a CSV the owner of an object that it finds in place, which would go with that CSV.
fn release(cluster: &Cluster, object: Live, csvs: &[Node]) -> Result<(), Error> {
    let csvs: Vec<_> = csvs.iter().map(Live::of).collect();
    if !csvs.iter().any(|csv| object.is_owned_by(*csv)) {
        return Ok(());
    }
    cluster
        .api_of(object)
        .merge(object.name(), &object.patch_without_owners(&csvs))
}

fn is_namespaced(step: Step) -> bool {
    scope_of(step.kind().or_empty()) != Some(Scope::Cluster)
}

/// The CRDs that the CSVs own, and those that earlier releases have `planned`.
fn crds_of(cluster: &Cluster, csvs: &[Node], planned: Vec<Node>) -> Result<Vec<Node>, Error> {
    let mut names = BTreeSet::from_iter(planned.iter().map(|it| Live::of(it).name()));
    names.extend(csvs.iter().flat_map(|csv| LiveCsv::of(csv).crd_names()));
    let mut crds = Vec::new();
    for name in names {
        crds.extend(if_allowed(cluster.api(CRD, None).get(name))?);
    }
    Ok(crds)
}

/// Deletes the roles, bindings and webhooks that OLM made for a CSV or an OperatorGroup that is
/// gone. OLM gets to most of them in time, but not in every release, and not to those in
/// `kube-system`.
pub fn delete_roles_of(cluster: &Cluster, owner: &str, site: &Site) -> Result<(), Error> {
    let selector = olm_v0::owned_by(owner, &site.namespace);
    for resource in [
        MUTATING_WEBHOOKS,
        VALIDATING_WEBHOOKS,
        CLUSTER_ROLE_BINDING,
        CLUSTER_ROLE,
        ROLE_BINDING,
        ROLE,
    ] {
        let objects = if_allowed(cluster.api(resource, None).labelled(&selector))?;
        if_allowed(delete_all(cluster, &objects))?;
    }
    Ok(())
}

/// Deletes the roles with which OLM gave users access to the CRDs that no other operator owns.
fn delete_roles_for_crds(cluster: &Cluster, site: &Site, crds: &[Node]) -> Result<(), Error> {
    let others = crds::other_csvs(cluster, site)?;
    let roles = cluster.api(CLUSTER_ROLE, None).list()?;
    for crd in crds.iter().map(Live::of) {
        if !others
            .iter()
            .any(|it| LiveCsv::of(it).crd_names().contains(crd.name()))
        {
            let mut own = roles
                .iter()
                .map(Live::of)
                .filter(|role| olm_v0::is_role_for_crd(*role, crd));
            own.try_for_each(|role| cluster.delete(role))?;
        }
    }
    Ok(())
}

/// The namespace's OperatorGroup, if it is ours and no other operator is there to use it.
pub fn spare_group(cluster: &Cluster, site: &Site) -> Result<Option<Node>, Error> {
    let subscriptions = cluster.api(SUBSCRIPTION, site.namespace()).list()?;
    let csvs = cluster.api(CSV, site.namespace()).labelled(NOT_COPIED)?;
    let has_others = subscriptions
        .iter()
        .any(|it| Subscription::of(it).package() != site.package.as_str())
        || csvs.iter().any(|it| !LiveCsv::of(it).is_of(&site.package));

    let group = cluster
        .api(OPERATOR_GROUP, site.namespace())
        .get(marks::TOOL)?;
    Ok(group.filter(|it| marks::is_ours(Live::of(it)) && !has_others))
}
