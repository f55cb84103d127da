//! The Deployments that get a Service and a certificate from OLM.

use std::collections::HashMap;

use super::apis::ApiServiceEntry;
use super::csv::Csv;
use super::strategy::DeploymentEntry;
use super::webhook::WebhookDefinition;

/// A Deployment that serves at least one webhook or API service.
#[derive(Clone, Debug)]
pub struct Server<'a> {
    pub deployment: DeploymentEntry<'a>,
    pub webhooks: Vec<WebhookDefinition<'a>>,
    pub api_services: Vec<ApiServiceEntry<'a>>,
}

impl<'a> Csv<'a> {
    /// In the order of the Deployments.
    pub fn servers(self) -> Vec<Server<'a>> {
        let mut webhooks: HashMap<_, Vec<_>> = HashMap::new();
        for webhook in self.webhooks() {
            webhooks
                .entry(webhook.deployment())
                .or_default()
                .push(webhook);
        }
        let mut api_services: HashMap<_, Vec<_>> = HashMap::new();
        for entry in self.api_services() {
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
