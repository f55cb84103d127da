//! Chooses the namespaces that an operator watches, and checks that no other has its APIs there.

use std::collections::BTreeSet;

use super::{Site, locate};
use crate::cluster::Cluster;
use crate::finding::{Code, Finding, list};
use crate::model::live::olm_v0::{LiveCsv, OperatorGroup};
use crate::model::olm::csv::Csv;
use crate::model::olm::{ALL_NAMESPACES, needed_modes};
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// The namespaces to watch if nothing names any: all if the operator can, or else its own.
pub fn usual_targets(csv: Csv, namespace: &str) -> Vec<String> {
    if csv.supported_modes().contains(&ALL_NAMESPACES) {
        return Vec::new();
    }
    vec![namespace.to_owned()]
}

/// The namespaces that the OperatorGroup among `groups` selects, or `None` if there is no group.
pub fn targets_of_group(
    groups: &[Node],
    site: &Site,
    csv: Csv,
) -> Result<Option<Vec<String>>, Finding> {
    let groups: Vec<_> = groups.iter().map(OperatorGroup::of).collect();
    let namespace = &site.namespace;
    let group = match groups.as_slice() {
        [] => return Ok(None),
        [only] => only,
        several => {
            let names = list(several.iter().map(|it| it.live().name()));
            let cause = format!(
                "namespace `{namespace}` has the OperatorGroups {names}, and OLM allows one"
            );
            return Err(Code::InstallConflict
                .at(Pos::NONE, cause)
                .help("delete all but one, or use another namespace"));
        }
    };

    let targets = group.targets();
    let supported = csv.supported_modes();
    let Some(missing) = needed_modes(namespace, &targets)
        .iter()
        .find(|mode| !supported.contains(mode))
    else {
        return Ok(Some(targets));
    };
    let cause = format!(
        "OperatorGroup `{}` of namespace `{namespace}` needs the mode `{missing}`, and the bundle supports {}",
        group.live().name(),
        list(supported)
    );
    let fix = "install into another namespace, with `--namespace`";
    Err(Code::ModeUnsupported
        .at(csv.install_modes(), cause)
        .help(fix))
}

/// Fails if `--target-namespaces` differs from what is `settled` by an object on the cluster.
pub fn check_same_targets(
    asked: &[String],
    settled: &[String],
    site: &Site,
) -> Result<(), Finding> {
    if BTreeSet::from_iter(asked) == BTreeSet::from_iter(settled) {
        return Ok(());
    }
    let watched = if settled.is_empty() {
        "all namespaces".to_owned()
    } else {
        list(settled)
    };
    let cause = format!(
        "namespace `{}` is set up to watch {watched}, and `--target-namespaces` differs",
        site.namespace
    );
    let fix = "leave out `--target-namespaces`, or install into another namespace";
    Err(Code::InstallConflict.at(Pos::NONE, cause).help(fix))
}

/// Fails if another operator owns one of the CRDs in a namespace that this one would watch. OLM
/// would refuse that too, but only after it has overwritten the CRD under the other operator.
pub fn check_apis_are_free(
    cluster: &Cluster,
    site: &Site,
    csv: Csv,
    targets: &[String],
) -> Result<(), Finding> {
    for other in &locate::if_allowed(locate::other_csvs(cluster, site))? {
        let other = LiveCsv::of(other);
        let theirs = other.targets();
        let overlaps = targets.is_empty()
            || theirs.is_empty()
            || targets.iter().any(|it| theirs.contains(&it.as_str()));
        let mut owned = csv.owned_crds().iter().map(|it| it.name());
        let shared = owned.find(|name| other.crd_names().contains(name.or_empty()));
        if let Some(crd) = shared.filter(|_| overlaps && other.phase() != "Failed") {
            let cause = format!(
                "`{}` in namespace `{}` owns CRD `{crd}` already, for namespaces that this install would watch",
                other.live().name(),
                other.live().meta().namespace()
            );
            let fix = "install over it, with its `--namespace`, or uninstall it first";
            return Err(Code::InstallConflict.at(crd, cause).help(fix));
        }
    }
    Ok(())
}
