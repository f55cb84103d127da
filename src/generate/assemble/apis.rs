//! Builds the CSV's lists of owned CRDs and API services, and finds sample custom resources.

use std::collections::{HashMap, HashSet};

use crate::generate::resolve::api_services;
use crate::generate::resolve::webhooks::Route;
use crate::model::kube::crd::{Api, Crd, schema_descriptions};
use crate::model::kube::{Collection, Object};
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::{Draft, Part};
use crate::model::olm::entries;
use crate::model::olm::owned_crd::OwnedCrd;
use crate::text::yaml::Node;

/// Returns an owned-CRD entry for each served CRD version, reusing the base CSV's entry if any.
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

/// Gives each owned CRD that has no description the one in the CRD's schema.
pub fn describe_from_schemas(csv: &mut Draft, objects: &Collection) {
    let of_schema = schema_descriptions(objects.all());
    let mut owned = Vec::new();
    for entry in csv.view().owned_crds() {
        let key = (entry.name().or_empty(), entry.version().or_empty());
        let mut described = OwnedCrd::copy_of(entry);
        if let Some(&text) = of_schema.get(&key)
            && entry.description().is_empty()
        {
            described.set_description(text.into());
        }
        owned.push(described);
    }
    csv.set(Part::OwnedCrds, owned);
}

/// Returns the base CSV's owned API services, with the resolved Deployment and port filled in. The
/// entries must come from the base, since an APIService does not list its kinds.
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

/// Returns each group, version and kind that a CRD in the input serves.
pub fn served(objects: &Collection) -> HashSet<Api<'_>> {
    let mut served = HashSet::new();
    for crd in objects.all::<Crd>() {
        served.extend(crd.served().map(|version| crd.api(version)));
    }
    served
}

/// Returns the input's custom resources whose kind and version are served by a CRD in the input.
pub fn samples(objects: &Collection) -> Vec<&Object> {
    let served = served(objects);
    let is_custom = |object: &&Object| object.kind.type_name(object.version()).is_none();
    let custom = objects.iter().filter(is_custom);
    custom
        .filter(|object| served.contains(&Api::of(object)))
        .collect()
}
