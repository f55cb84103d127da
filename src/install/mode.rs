//! Chooses the namespaces that an operator watches.

use std::collections::BTreeSet;

use super::Site;
use crate::finding::{Code, Finding, list};
use crate::model::live::olm_v0::OperatorGroup;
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
        "OperatorGroup `{}` of namespace `{namespace}` needs the mode `{missing}`, and the \
         bundle supports {}",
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
