//! Removes an install from OLM v1, where a ClusterExtension owns its CRDs and takes them along.
//!
//! A finalizer of ours holds the deleted extension. OLM then stops managing it, and the garbage
//! collector does not yet act, so the CRDs can be freed, or deleted while the operator still runs.

use super::{Crds, delete_all, delete_crds, has_conversion_webhook, wait_until_gone};
use crate::cluster::Cluster;
use crate::finding::{Code, Finding};
use crate::install::{Site, crds, locate, marks, rights, watch};
use crate::model::kube::Object;
use crate::model::kube::network::certificate::Certificate;
use crate::model::live::resource::{
    ACCOUNT, CERTIFICATE, CLUSTER_EXTENSION, CLUSTER_ROLE, CLUSTER_ROLE_BINDING, CRD, DEPLOYMENT,
    MUTATING_WEBHOOKS, ROLE, ROLE_BINDING, SECRET, VALIDATING_WEBHOOKS,
};
use crate::model::live::webhooks::conversion_removal;
use crate::model::live::{Live, olm_v1};
use crate::text::source::Pos;
use crate::text::yaml::Node;

const HOLD: &str = "bundlesmith/uninstall";
const CONFLICT: u16 = 409;

pub fn remove(cluster: &Cluster, site: &Site, choice: Crds) -> Result<Vec<Node>, Finding> {
    let mut crds = Vec::new();
    if let Some(extension) = locate::extension(cluster, &site.package)? {
        crds = remove_extension(cluster, site, Live::of(&extension), choice)?;
    }
    for resource in [
        CLUSTER_ROLE_BINDING,
        CLUSTER_ROLE,
        ROLE_BINDING,
        ROLE,
        ACCOUNT,
    ] {
        delete_all(
            cluster,
            &cluster
                .api(resource, None)
                .labelled(&marks::of_package(&site.package))?,
        )?;
    }
    Ok(crds)
}

fn remove_extension(
    cluster: &Cluster,
    site: &Site,
    extension: Live,
    choice: Crds,
) -> Result<Vec<Node>, Finding> {
    let name = extension.name();
    let selector = olm_v1::owned_by(name);
    let list_crds = || cluster.api(CRD, None).labelled(&selector);
    let crds = list_crds()?;
    let verb = if choice == Crds::Kept {
        "patch"
    } else {
        "delete"
    };
    let on_crds = crds.iter().map(|crd| rights::on(verb, Live::of(crd)));
    rights::check(
        cluster,
        on_crds.chain(["patch", "delete"].map(|verb| rights::on(verb, extension))),
    )?;
    match choice {
        Crds::Kept => crds
            .iter()
            .try_for_each(|crd| check_can_be_freed(Live::of(crd), extension))?,
        Crds::Deleted => crds::check_deletable(cluster, site, &crds)?,
    }

    if !extension.is_being_deleted() {
        set_hold(cluster, name, true)?;
        cluster.delete(extension)?;
    }
    watch::until(cluster, "OLM to let go of the extension", || {
        let extension = cluster
            .api(CLUSTER_EXTENSION, None)
            .get(name)?
            .unwrap_or_default();
        let mut finalizers = Live::of(&extension).meta().finalizers().strs();
        Ok(!finalizers.any(|it| it.starts_with(olm_v1::FINALIZER_PREFIX)))
    })?;

    // OLM may have created more since the first look.
    let crds = list_crds()?;
    match choice {
        Crds::Deleted => delete_crds(cluster, &crds)?,
        Crds::Kept => crds
            .iter()
            .try_for_each(|crd| free(cluster, crd, extension))?,
    }

    let mut going = vec![Node::from(extension)];
    for resource in [
        DEPLOYMENT,
        CLUSTER_ROLE,
        MUTATING_WEBHOOKS,
        VALIDATING_WEBHOOKS,
    ] {
        going.extend(cluster.api(resource, None).labelled(&selector)?);
    }
    if cluster.serves(CERTIFICATE)? {
        going.extend(locate::if_allowed(
            cluster.api(CERTIFICATE, None).labelled(&selector),
        )?);
    }
    set_hold(cluster, name, false)?;
    wait_until_gone(cluster, "the operator to go", &going)?;
    delete_all(cluster, &certificate_secrets(&going))?;
    Ok(crds)
}

/// The Secrets that cert-manager filled for OLM's Certificates among `objects`. It leaves them
/// behind.
fn certificate_secrets(objects: &[Node]) -> Vec<Node> {
    let certificates = objects.iter().cloned().map(Object::new);
    let secrets = certificates.filter_map(|object| {
        let name = object.read_as::<Certificate>()?.secret().non_empty()?;
        Some(SECRET.object(name, Some(object.namespace())))
    });
    secrets.collect()
}

/// OLM's experimental runtime gives the CRDs to another object, which goes on managing them.
fn check_can_be_freed(crd: Live, extension: Live) -> Result<(), Finding> {
    let Some(other) = crd
        .meta()
        .owners()
        .iter()
        .find(|it| it.uid() != extension.uid())
    else {
        return Ok(());
    };
    let cause = format!(
        "CRD `{}` belongs to {} `{}`, so uninstalling may delete it, with users' resources",
        crd.name(),
        other.kind(),
        other.name()
    );
    let fix = "save those resources, and run `bundlesmith bundle uninstall` with `--delete-crds`";
    Err(Code::InstallConflict.at(Pos::NONE, cause).help(fix))
}

/// Takes the CRD from its owner. Its labels stay, by which OLM adopts it in a later install.
fn free(cluster: &Cluster, crd: &Node, extension: Live) -> Result<(), Finding> {
    // This runs on a later look than the first check, and nothing may still own the CRD after it.
    check_can_be_freed(Live::of(crd), extension)?;
    let object = Object::new(crd.clone());
    let crds = cluster.api(CRD, None);
    crds.merge(
        object.name(),
        &Live::of(crd).patch_without_owners(&[extension]),
    )?;
    // A conversion webhook that is gone would stall the cluster's garbage collector, so it is
    // removed, as OLM v0 removes it.
    if has_conversion_webhook(&object) {
        crds.merge(object.name(), &conversion_removal())?;
    }
    Ok(())
}

/// Adds or removes our finalizer. OLM changes the extension too, so a patch may need repeating.
fn set_hold(cluster: &Cluster, name: &str, is_held: bool) -> Result<(), Finding> {
    let extensions = cluster.api(CLUSTER_EXTENSION, None);
    watch::until(cluster, "OLM to finish with the extension", || {
        let Some(object) = extensions.get(name)? else {
            return Ok(true);
        };
        let extension = Live::of(&object);
        let mut finalizers: Vec<_> = extension
            .meta()
            .finalizers()
            .strs()
            .filter(|it| *it != HOLD)
            .collect();
        finalizers.extend(is_held.then_some(HOLD));
        match extensions.merge(name, &extension.finalizers_patch(finalizers)) {
            Err(error) if error.code() == Some(CONFLICT) => Ok(false),
            result => result.map(|()| true),
        }
    })
}
