//! Says why a whole object is in neither the CSV nor a file.

use std::collections::{HashMap, HashSet};

use super::Ledger;
use crate::finding::{Finding, list, say};
use crate::model::kube::names::is_real_namespace;
use crate::model::kube::{Collection, Kind, Object, crd};
use crate::model::olm::{self, Scope};

/// The APIs that the input's CRDs define.
pub struct Apis<'a> {
    groups: HashSet<&'a str>,
    crds: HashMap<(&'a str, &'a str), &'a Object>,
}

impl<'a> Apis<'a> {
    pub fn of(objects: &'a Collection) -> Apis<'a> {
        let crds: HashMap<_, _> = objects
            .of(Kind::Crd)
            .map(|it| ((crd::group(it), crd::kind(it)), it))
            .collect();
        Apis {
            groups: crds.keys().map(|(group, _)| *group).collect(),
            crds,
        }
    }
}

pub fn dropped(object: &Object, apis: &Apis, ledger: &Ledger) -> Finding {
    let (pos, api_pos) = (object.name_pos(), object.pos_of("apiVersion"));
    match (
        object.kind,
        apis.crds.get(&(object.group(), object.kind_name())),
    ) {
        (Kind::Namespace, _) => say::namespace_left_out(pos, object),
        (Kind::Csv, _) if object.name().starts_with(&format!("{}.", ledger.package)) => {
            say::second_base(pos, object.name(), ledger.base.name())
        }
        (Kind::Csv, _) => say::base_ignored(pos, object.name(), ledger.package),
        (Kind::Scorecard, _) => say::scorecard_unnamed(pos),
        (_, Some(definition)) => {
            let served = list(crd::served(definition).map(|version| version.name));
            say::sample_version(api_pos, object, object.api_version(), served)
        }
        _ if ledger.superseded.contains(&object.pos) => say::certificate_superseded(pos, object),
        (Kind::Certificate | Kind::Issuer | Kind::ClusterIssuer, _) => {
            say::certificate_dropped(pos, object)
        }
        _ if apis.groups.contains(object.group()) => {
            say::sample_kind(api_pos, object, object.api_version())
        }
        _ => say::kind_dropped(pos, object),
    }
}

/// Shipped objects that were in another namespace than any Deployment.
pub fn moved(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let objects = ledger.facts.objects;
    let homes: HashSet<_> = objects
        .of(Kind::Deployment)
        .map(Object::namespace)
        .collect();
    if homes.is_empty() || !homes.iter().all(|home| is_real_namespace(home)) {
        return;
    }
    for object in objects.iter().filter(|it| {
        ledger.shipped.contains(&it.id) && olm::scope_of(it.kind_name()) == Some(Scope::Namespaced)
    }) {
        if is_real_namespace(object.namespace()) && !homes.contains(object.namespace()) {
            findings.push(say::object_moved(
                object.pos_of("metadata.namespace"),
                object,
                object.namespace(),
            ));
        }
    }
}
