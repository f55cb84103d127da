//! Keeps an install and an uninstall from overwriting or deleting a CRD that is in use.

use super::{Site, locate, marks};
use crate::cluster::{Cluster, Error};
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::live::olm_v0::{LiveCsv, NOT_COPIED};
use crate::model::live::resource::{CLUSTER_EXTENSION, CRD, CSV};
use crate::model::live::{Live, olm_v1};
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// The annotation with which Helm, and so OLM v1, spares an object that a new release lacks.
const HELM_POLICY: &str = "helm.sh/resource-policy";

/// Fails if another operator owns one of the bundle's CRDs in a namespace that this one would
/// watch. OLM v0 may refuse that too, but only after it has overwritten the CRD.
pub fn check_free(
    cluster: &Cluster,
    site: &Site,
    bundle: &Bundle,
    targets: &[String],
) -> Result<(), Finding> {
    let others = locate::if_allowed(other_csvs(cluster, site))?;
    let is_rival = |other: &LiveCsv| {
        let theirs = other.targets();
        let overlaps = targets.is_empty()
            || theirs.is_empty()
            || targets.iter().any(|it| theirs.contains(&it.as_str()));
        overlaps && other.phase() != "Failed"
    };
    for crd in bundle.all::<Crd>() {
        let mut rivals = others.iter().map(LiveCsv::of).filter(is_rival);
        let owner = match rivals.find(|it| it.crd_names().contains(crd.name())) {
            Some(csv) => Some(title_of(csv)),
            None => {
                let existing = locate::if_allowed(cluster.api(CRD, None).get_metadata(crd.name()))?;
                existing.and_then(|it| other_extension(Live::of(&it), site))
            }
        };
        if let Some(owner) = owner {
            let cause = format!(
                "{owner} owns CRD `{}` already, for namespaces that this install would watch",
                crd.name()
            );
            let fix = "install over it, with its `--namespace`, or uninstall it first";
            return Err(Code::InstallConflict.at(crd, cause).help(fix));
        }
    }
    Ok(())
}

/// Fails if OLM v1 would delete a CRD of the installed release because `bundle` lacks it.
pub fn check_none_dropped(cluster: &Cluster, site: &Site, bundle: &Bundle) -> Result<(), Finding> {
    let selector = olm_v1::owned_by(&marks::install_name(&site.package));
    for crd in cluster
        .api(CRD, None)
        .labelled(&selector)?
        .iter()
        .map(Live::of)
    {
        let name = crd.name();
        let is_spared =
            crd.meta().owners().is_empty() || crd.annotation(HELM_POLICY) == Some("keep");
        if !is_spared && bundle.all::<Crd>().all(|it| it.name() != name) {
            let cause = format!(
                "the bundle lacks CRD `{name}`, so OLM v1 would delete it, with users' resources"
            );
            let fix = format!(
                "put the CRD back, or keep it on the cluster with `kubectl annotate crd {name} \
                 {HELM_POLICY}=keep`"
            );
            return Err(Code::InstallConflict.at(Pos::NONE, cause).help(fix));
        }
    }
    Ok(())
}

/// Fails if another operator owns or requires one of `crds`.
pub fn check_deletable(cluster: &Cluster, site: &Site, crds: &[Node]) -> Result<(), Finding> {
    let others = other_csvs(cluster, site)?;
    for crd in crds.iter().map(Live::of) {
        let user = others
            .iter()
            .map(LiveCsv::of)
            .find(|it| it.uses_crd(crd.name()));
        if let Some(user) = user.map(title_of).or_else(|| other_extension(crd, site)) {
            let cause = format!("{user} also uses CRD `{}`", crd.name());
            let fix = "leave out `--delete-crds`, or uninstall that operator first";
            return Err(Code::InstallConflict.at(Pos::NONE, cause).help(fix));
        }
    }
    Ok(())
}

/// The CSVs on the whole cluster that are not those of `site`.
pub fn other_csvs(cluster: &Cluster, site: &Site) -> Result<Vec<Node>, Error> {
    if site.olm == OlmVersion::V1 && !cluster.serves(CSV)? {
        return Ok(Vec::new());
    }
    let is_own = |csv: LiveCsv| {
        site.olm == OlmVersion::V0
            && csv.live().namespace() == site.namespace()
            && csv.is_of(&site.package)
    };
    let mut csvs = cluster.api(CSV, None).labelled(NOT_COPIED)?;
    csvs.retain(|csv| !is_own(LiveCsv::of(csv)));
    Ok(csvs)
}

fn title_of(csv: LiveCsv) -> String {
    format!(
        "`{}` in namespace `{}`",
        csv.live().name(),
        csv.live().meta().namespace()
    )
}

/// The ClusterExtension that owns `crd`, unless that is the one of `site`.
fn other_extension(crd: Live, site: &Site) -> Option<String> {
    let owner = crd
        .meta()
        .owners()
        .iter()
        .find(|it| it.kind() == CLUSTER_EXTENSION.kind)?;
    let is_own =
        site.olm == OlmVersion::V1 && owner.name() == marks::install_name(&site.package).as_str();
    (!is_own).then(|| format!("ClusterExtension `{}`", owner.name()))
}
