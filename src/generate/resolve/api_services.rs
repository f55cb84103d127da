//! Resolves each APIService to its Service, and then to the Deployment and port that serve it.

use std::collections::HashMap;

use super::backend::{Backends, RouteError};
use super::caller::{Caller, Entry};
use super::follow::Resolver;
use super::webhooks::Route;
use crate::finding::Finding;
use crate::model::kube::Collection;
use crate::model::kube::network::api_service::ApiService;
use crate::model::olm::csv::Csv;

pub fn routes<'a>(objects: &'a Collection, findings: &mut Vec<Finding>) -> Vec<Route<'a>> {
    let mut apis: Vec<ApiService> = objects.all().collect();
    apis.retain(|api| api.is_aggregated());
    if apis.is_empty() {
        return Vec::new();
    }
    let entries = entries(objects);
    // Report a resolution failure only if the base CSV's entry needs us to find its Deployment.
    let mut discarded = Vec::new();
    let mut needed = Resolver::new(objects, Backends::of_api_services(objects), findings);
    let mut optional = Resolver::new(objects, Backends::of_api_services(objects), &mut discarded);

    let mut routes = Vec::new();
    for api in apis {
        let entry = entries.get(&api.registered_name()).copied();
        let mut route = route(api, entry.unwrap_or(Entry::Absent));
        route.backend = match entry {
            Some(Entry::WithoutDeployment) => needed.follow(&mut route),
            _ => optional.follow(&mut route),
        };
        routes.push(route);
    }
    routes
}

/// Maps each APIService name in the base CSV to whether its entry names a Deployment.
fn entries(objects: &Collection) -> HashMap<String, Entry> {
    let mut entries = HashMap::new();
    for csv in objects.all::<Csv>() {
        for (name, entry) in csv.registered_api_services() {
            entries
                .entry(name)
                .or_insert(if entry.deployment().is_empty() {
                    Entry::WithoutDeployment
                } else {
                    Entry::WithDeployment
                });
        }
    }
    entries
}

fn route(api: ApiService<'_>, entry: Entry) -> Route<'_> {
    Route {
        kind: Caller::ApiService(entry),
        name: api.name(),
        pos: api.object().name_pos(),
        owner: api.object(),
        admission: None,
        client: api.client(),
        review_versions: None,
        service: None,
        backend: Err(RouteError::NoService),
    }
}

pub fn by_name<'a>(routes: &'a [Route<'a>]) -> HashMap<String, &'a Route<'a>> {
    let mut named = HashMap::new();
    for route in routes {
        if let Some(api) = route.api_service() {
            named.insert(api.registered_name(), route);
        }
    }
    named
}
