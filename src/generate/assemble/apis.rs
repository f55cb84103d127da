//! The CRDs and API services that a CSV owns, and the CRDs' examples.

use std::collections::{HashMap, HashSet};

use crate::generate::resolve::api_services;
use crate::generate::resolve::webhooks::Route;
use crate::model::kube::crd::{Api, Crd};
use crate::model::kube::{Collection, Object};
use crate::model::olm::csv::Csv;
use crate::model::olm::entries;
use crate::text::yaml::Node;

/// One entry for each served version, in input order. The base's entry is kept where it has one.
pub fn owned_crds(base: Csv, objects: &Collection) -> Vec<Node> {
    let mut described = HashMap::new();
    for entry in base.owned_crds() {
        described.insert((entry.name(), entry.version(), entry.kind()), entry);
    }
    let mut owned = Vec::new();
    for crd in objects.all::<Crd>() {
        for version in crd.served() {
            match described.get(&(crd.meta().name(), version.name, crd.kind())) {
                Some(&entry) => owned.push(entry.into()),
                None => owned.push(entries::owned_crd(crd, version)),
            }
        }
    }
    owned
}

/// The base's entries, since an APIService does not say its kinds, completed from the routes.
pub fn owned_api_services(base: Csv, routes: &[Route]) -> Vec<Node> {
    let routes = api_services::by_name(routes);
    let mut owned = Vec::new();
    for entry in base.api_services() {
        let route = routes.get(&entry.registered_name());
        owned.push(match route.and_then(|route| route.backend.ok()) {
            Some(backend) => {
                entries::owned_api_service(entry, backend.deployment.name(), backend.known_port())
            }
            None => entry.into(),
        });
    }
    owned
}

/// The kinds and versions that the input's CRDs serve.
pub fn served(objects: &Collection) -> HashSet<Api<'_>> {
    let mut served = HashSet::new();
    for crd in objects.all::<Crd>() {
        served.extend(crd.served().map(|version| crd.api(version)));
    }
    served
}

/// The input's objects of a kind and version that one of its CRDs serves.
pub fn samples(objects: &Collection) -> Vec<&Object> {
    let served = served(objects);
    let is_custom = |object: &&Object| object.kind.type_name(object.version()).is_none();
    let custom = objects.iter().filter(is_custom);
    custom
        .filter(|object| served.contains(&Api::of(object)))
        .collect()
}
