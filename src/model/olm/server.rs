//! Finds the Deployments that serve webhooks or API services. OLM gives each a Service and a cert.

use std::collections::HashMap;

use super::apis::ApiServiceEntry;
use super::csv::Csv;
use super::strategy::DeploymentEntry;
use super::webhook::WebhookDefinition;
use super::{API_SERVICE_CERT, CertVolume, WEBHOOK_CERT};
use crate::model::kube::network::service::{Service, ServicePort};
use crate::model::kube::selector::unmatched;
use crate::model::view::PortRef;

/// A Deployment that serves at least one webhook or API service.
#[derive(Clone, Debug)]
pub struct Server<'a> {
    pub deployment: DeploymentEntry<'a>,
    pub webhooks: Vec<WebhookDefinition<'a>>,
    pub api_services: Vec<ApiServiceEntry<'a>>,
}

impl<'a> Server<'a> {
    /// The ports of OLM's Service for this Deployment, in the order of `targets`.
    pub fn ports(&self) -> impl Iterator<Item = i64> {
        let webhooks = self.webhooks.iter().map(|it| it.port());
        webhooks.chain(self.api_services.iter().map(|it| it.port()))
    }

    /// The pod ports that OLM's Service for this Deployment forwards to.
    pub fn targets(&self) -> impl Iterator<Item = PortRef<'a>> {
        let webhooks = self.webhooks.iter().map(|it| it.target());
        let apis = self
            .api_services
            .iter()
            .map(|it| PortRef::Number(it.port()));
        webhooks.chain(apis)
    }

    /// Whether a port of a shipped Service leads to where OLM's own Service leads.
    pub fn is_behind(&self, service: Service, port: ServicePort) -> bool {
        let pod = self.deployment.pod();
        let selects = unmatched(service.selector(), pod.labels()).next().is_none();
        let reached = pod.port_number(port.target());
        selects
            && reached.is_some()
            && self
                .targets()
                .any(|target| pod.port_number(target) == reached)
    }

    /// The one of OLM's two volumes that this kind of server reads by default.
    pub fn cert_volume(&self) -> CertVolume {
        if self.webhooks.is_empty() {
            API_SERVICE_CERT
        } else {
            WEBHOOK_CERT
        }
    }

    /// The noun that messages use for what this Deployment serves: "webhook" or "API service".
    pub fn noun(&self) -> &'static str {
        if self.webhooks.is_empty() {
            "API service"
        } else {
            "webhook"
        }
    }

    /// The name of the Deployment's first webhook, or else of its first API service.
    pub fn first_served(&self) -> String {
        let webhook = self.webhooks.first().map(|it| it.name().to_string());
        let api = self.api_services.first().map(|it| it.registered_name());
        webhook.or(api).unwrap_or_default()
    }
}

impl<'a> Csv<'a> {
    /// Lists the Deployments that serve a webhook or an API service, in the CSV's order.
    pub fn servers(self) -> Vec<Server<'a>> {
        let mut webhooks: HashMap<_, Vec<_>> = HashMap::new();
        for webhook in self.webhooks() {
            webhooks
                .entry(webhook.deployment())
                .or_default()
                .push(webhook);
        }
        let mut api_services: HashMap<_, Vec<_>> = HashMap::new();
        for entry in self.registered_api_services().into_values() {
            api_services
                .entry(entry.deployment())
                .or_default()
                .push(entry);
        }
        let mut servers = Vec::new();
        for deployment in self.deployments() {
            let server = Server {
                deployment,
                webhooks: webhooks.remove(&deployment.name()).unwrap_or_default(),
                api_services: api_services.remove(&deployment.name()).unwrap_or_default(),
            };
            if !server.webhooks.is_empty() || !server.api_services.is_empty() {
                servers.push(server);
            }
        }
        servers
    }
}
