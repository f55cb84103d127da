//! `bundle uninstall`: removes what we and OLM made for a package.
//!
//! Our catalog goes last. It marks the install as ours, so a run that broke off can be repeated.

mod olm_v0;
mod olm_v1;

pub use olm_v0::{delete_roles_of, spare_group};

use super::course::not_ours;
use super::snapshot::{Focus, observe};
use super::{Query, Site, locate, marks, watch};
use crate::cluster::{Cluster, Error};
use crate::finding::{Code, Finding, Outcome, Report, list, printable, progress};
use crate::model::live::Live;
use crate::model::live::olm_v0::LiveCsv;
use crate::model::olm::OlmVersion;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// What becomes of the operator's CRDs, and so of users' resources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crds {
    Kept,
    Deleted,
}

/// Returns the closing lines.
pub fn uninstall(
    cluster: &Cluster,
    query: &Query,
    crds: Crds,
    report: &mut Report,
) -> Outcome<String> {
    let Some(site) = query.site(cluster)? else {
        return Err(query
            .not_installed(cluster, &query.sites_anywhere(cluster)?)
            .into());
    };
    check_is_ours(cluster, &site)?;
    progress::say(&format!(
        "Uninstalling `{}` {}",
        site.package,
        site.whereabouts(cluster)
    ));
    let names = remove(cluster, &site, crds, report)?;

    let mut lines = vec![format!(
        "Uninstalled `{}`. Namespace `{}` stays.",
        site.package, site.namespace
    )];
    match crds {
        _ if names.is_empty() => {}
        Crds::Kept => lines.push(format!("Kept, with users' resources: {}", list(names))),
        Crds::Deleted => lines.push(format!("Deleted, with users' resources: {}", list(names))),
    }
    Ok(lines.iter().map(|line| printable(line) + "\n").collect())
}

/// Removes an install of ours, and returns the names of its CRDs.
pub(super) fn remove(
    cluster: &Cluster,
    site: &Site,
    crds: Crds,
    report: &mut Report,
) -> Result<Vec<String>, Finding> {
    let names = match site.olm {
        OlmVersion::V0 => olm_v0::remove(cluster, site, crds, report)?,
        OlmVersion::V1 => olm_v1::remove(cluster, site, crds, report)?,
    };
    let catalogs = locate::catalogs(cluster, site)?;
    delete_all(cluster, &catalogs)?;
    wait_until_gone(cluster, "the catalog to go", &catalogs)?;
    Ok(names)
}

fn check_is_ours(cluster: &Cluster, site: &Site) -> Result<(), Finding> {
    let snapshot = observe(cluster, site, &Focus::Operator)?;
    let foreign = match snapshot.request() {
        Some(request) => Some(request).filter(|it| !marks::is_ours(*it)),
        None if locate::catalogs(cluster, site)?.is_empty() => {
            snapshot.newest_csv().map(LiveCsv::live)
        }
        None => None,
    };
    foreign.map_or(Ok(()), |it| {
        Err(not_ours(it.kind().or_empty(), it.name(), &snapshot))
    })
}

/// Deletes CRDs while their operator still runs, so that it can finalize users' resources.
fn delete_crds(cluster: &Cluster, crds: &[Node]) -> Result<(), Finding> {
    delete_all(cluster, crds)?;
    let awaited = "the operator to finalize users' resources";
    wait_until_gone(cluster, awaited, crds).map_err(|finding| match finding.code {
        Code::InstallTimeout => finding.note(
            Pos::NONE,
            "if the operator does not work, remove their `metadata.finalizers`",
        ),
        _ => finding,
    })
}

/// What to say of a CRD that stays, when the webhook that converted its resources is gone.
fn conversion_remark(crd: &str) -> String {
    format!(
        "Until the operator is back, `{}` has no conversion: use only its storage version.",
        printable(crd)
    )
}

fn delete_all(cluster: &Cluster, objects: &[Node]) -> Result<(), Error> {
    objects
        .iter()
        .try_for_each(|object| cluster.delete(Live::of(object)))
}

fn wait_until_gone(cluster: &Cluster, awaited: &str, objects: &[Node]) -> Result<(), Finding> {
    watch::until(cluster, awaited, || {
        for object in objects.iter().map(Live::of) {
            if cluster.api_of(object).has(object.name())? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

fn names_of(objects: &[Node]) -> Vec<String> {
    objects
        .iter()
        .map(|it| Live::of(it).name().to_owned())
        .collect()
}
