//! `bundle uninstall`: removes what we and OLM made for a package.
//!
//! Our catalog goes last, and is enough to find the install by, so a run that broke off can be
//! repeated.

mod olm_v0;
mod olm_v1;

pub use olm_v0::{delete_roles_of, spare_group};

use super::course::not_ours;
use super::snapshot::{Focus, observe};
use super::{Query, Site, locate, marks, watch};
use crate::cluster::{Cluster, Error};
use crate::finding::{Code, Finding, printable, progress};
use crate::model::kube::Object;
use crate::model::kube::crd::Crd;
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
pub fn uninstall(cluster: &Cluster, query: &Query, crds: Crds) -> Result<String, Finding> {
    let Some(site) = query.site(cluster)? else {
        return Err(query.not_installed(cluster, &query.sites_anywhere(cluster)?));
    };
    check_is_ours(cluster, &site)?;
    progress::say(&format!(
        "Uninstalling `{}` {}",
        site.package,
        site.whereabouts(cluster)
    ));
    let removed = remove(cluster, &site, crds)?;

    let mut lines = vec![format!(
        "Uninstalled `{}`. Namespace `{}` stays.",
        site.package, site.namespace
    )];
    for crd in removed.into_iter().map(Object::new) {
        let name = crd.name();
        lines.push(match crds {
            Crds::Deleted => format!("Deleted CRD `{name}`, with users' resources."),
            Crds::Kept if has_conversion_webhook(&crd) => format!(
                "Kept CRD `{name}`, with users' resources. Nothing converts them now, so use \
                 only its storage version."
            ),
            Crds::Kept => format!("Kept CRD `{name}`, with users' resources."),
        });
    }
    Ok(lines.iter().map(|line| printable(line) + "\n").collect())
}

/// Removes an install of ours. Returns its CRDs, as they were before.
pub(super) fn remove(cluster: &Cluster, site: &Site, choice: Crds) -> Result<Vec<Node>, Finding> {
    let crds = match site.olm {
        OlmVersion::V0 => olm_v0::remove(cluster, site, choice)?,
        OlmVersion::V1 => olm_v1::remove(cluster, site, choice)?,
    };
    let catalogs = locate::catalogs(cluster, site)?;
    delete_all(cluster, &catalogs)?;
    wait_until_gone(cluster, "the catalog to go", &catalogs)?;
    Ok(crds)
}

fn check_is_ours(cluster: &Cluster, site: &Site) -> Result<(), Finding> {
    let snapshot = observe(cluster, site, &Focus::Operator)?;
    let root = snapshot
        .request()
        .or(snapshot.newest_csv().map(LiveCsv::live));
    let foreign = root.filter(|it| !marks::is_ours(*it));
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

fn has_conversion_webhook(crd: &Object) -> bool {
    crd.read_as::<Crd>()
        .is_some_and(|it| it.conversion_webhook().is_some())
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
