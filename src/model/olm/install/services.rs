//! Generates the Services and APIServices that OLM creates for webhooks and aggregated APIs.

use std::collections::BTreeMap;

use super::{Install, certificates, new_object};
use crate::model::olm::apis::ApiServiceEntry;
use crate::model::olm::server::Server;
use crate::model::view::PortRef;
use crate::text::yaml::{Node, map};

pub fn add_services(install: &Install, out: &mut Vec<Node>) {
    for (name, server) in &install.servers {
        let selector = server.deployment.spec().selector().pairs();
        let spec = map! { "selector": selector, "ports": service_ports(server) };

        let mut service = install.new_object("v1", "Service", &install.service_name(name));
        service.set("spec", spec);
        certificates::request_serving_cert(install, name, &mut service);
        out.push(service);
    }
}

fn service_ports(server: &Server) -> Vec<Node> {
    let mut targets = BTreeMap::new();
    for webhook in &server.webhooks {
        targets.insert(webhook.port(), webhook.target());
    }
    for &entry in &server.api_services {
        let port = entry.port();
        targets.insert(port, PortRef::Number(port));
    }

    let mut ports = Vec::new();
    for (port, target) in targets {
        ports.push(map! { "name": port.to_string(), "port": port, "targetPort": target });
    }
    ports
}

/// Adds the CSV's APIServices. This applies only to OLM v0, as OLM v1 rejects a bundle with any.
pub fn add_api_services(install: &Install, out: &mut Vec<Node>) {
    for entry in install.csv.registered_api_services().into_values() {
        out.push(api_service(install, entry));
    }
}

fn api_service(install: &Install, entry: ApiServiceEntry) -> Node {
    let api = entry.api();
    let service = map! {
        "name": install.service_name(entry.deployment().or_empty()),
        "namespace": install.namespace(),
        "port": entry.port(),
    };
    let spec = map! {
        "group": api.group,
        "version": api.version,
        "service": service,
        "groupPriorityMinimum": 2000,
        "versionPriority": 15,
    };

    let name = entry.registered_name();
    let object = new_object("apiregistration.k8s.io/v1", "APIService", &name, None);
    object.with("spec", spec)
}
