//! Resolves each webhook to its Service, and then to the Deployment and port that serve it.

use std::collections::HashSet;

use super::api_services;
use super::backend::{Backend, Backends, RouteError};
use super::caller::Caller;
use super::follow::Resolver;
use crate::finding::Finding;
use crate::model::kube::crd::Crd;
use crate::model::kube::network::admission::{AdmissionWebhook, Client, WebhookConfiguration};
use crate::model::kube::network::api_service::ApiService;
use crate::model::kube::network::service::Service;
use crate::model::kube::{Collection, Kind, Object, ObjectView};
use crate::model::olm::{SERVICE_PORT, WebhookKind};
use crate::model::view::{List, Text};
use crate::project::config::WebhookPorts;
use crate::text::source::Pos;

/// A webhook or API service, with the Service and Deployment that it resolves to, if any.
#[derive(Debug)]
pub struct Route<'a> {
    pub kind: Caller,
    /// The name of the webhook or APIService. For a conversion webhook, the name of its CRD.
    pub name: &'a str,
    pub pos: Pos,
    /// The webhook configuration, CRD or APIService that declares this route.
    pub owner: &'a Object,
    /// The admission webhook's entry. `None` for a conversion webhook or an API service.
    pub admission: Option<AdmissionWebhook<'a>>,
    pub client: Client<'a>,
    /// The webhook's admission or conversion review versions. `None` for an API service.
    pub review_versions: Option<List<'a, Text<'a>>>,
    pub service: Option<Service<'a>>,
    pub backend: Result<Backend<'a>, RouteError>,
}

impl<'a> Route<'a> {
    pub fn service_name(&self) -> Text<'a> {
        self.client.service().name()
    }

    pub fn service_port(&self) -> i64 {
        let port = self.client.service().port();
        port.get().unwrap_or(SERVICE_PORT)
    }

    pub fn api_service(&self) -> Option<ApiService<'a>> {
        self.owner.read_as()
    }

    pub fn path(&self) -> Text<'a> {
        self.client.service().path()
    }
}

/// Resolves all routes, in this order: validating webhooks, mutating webhooks, conversion webhooks,
/// API services.
pub fn routes<'a>(
    objects: &'a Collection,
    ports: WebhookPorts,
    findings: &mut Vec<Finding>,
) -> Vec<Route<'a>> {
    let mut routes = admission_routes(objects, Kind::ValidatingWebhooks, WebhookKind::Validating);
    routes.extend(admission_routes(
        objects,
        Kind::MutatingWebhooks,
        WebhookKind::Mutating,
    ));
    routes.extend(objects.all().filter_map(conversion_route));
    let mut resolver = Resolver::new(objects, Backends::of_webhooks(objects, ports), findings);
    for route in &mut routes {
        route.backend = resolver.follow(route);
    }
    routes.extend(api_services::routes(objects, findings));
    routes
}

/// Returns an unresolved route for each admission webhook of one kind, skipping exact duplicates.
fn admission_routes(objects: &Collection, holder: Kind, kind: WebhookKind) -> Vec<Route<'_>> {
    let mut routes = Vec::new();
    let mut seen = HashSet::new();
    for owner in objects.of(holder) {
        for webhook in WebhookConfiguration::assume(owner).webhooks() {
            if !seen.insert(webhook.node().to_json()) {
                continue;
            }
            routes.push(Route {
                kind: Caller::Webhook(kind),
                name: webhook.name().or_empty(),
                pos: webhook.name().pos(),
                owner,
                admission: Some(webhook),
                client: webhook.client(),
                review_versions: Some(webhook.review_versions()),
                service: None,
                backend: Err(RouteError::NoService),
            });
        }
    }
    routes
}

fn conversion_route(crd: Crd<'_>) -> Option<Route<'_>> {
    let webhook = crd.conversion_webhook()?;
    Some(Route {
        kind: Caller::Webhook(WebhookKind::Conversion),
        name: crd.name(),
        pos: webhook.client.pos(),
        owner: crd.object(),
        admission: None,
        client: webhook.client,
        review_versions: Some(webhook.review_versions),
        service: None,
        backend: Err(RouteError::NoService),
    })
}
