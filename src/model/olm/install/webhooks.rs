//! What leads the API server to a bundle's servers.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;

use super::{Install, certificates, object};
use crate::model::olm::old_csv::{Csv, Webhook};
use crate::model::olm::{ADMISSION_FIELDS, SERVICE_PORT, WebhookKind};
use crate::text::yaml::{Node, map};

/// A Service's ports, and their targets.
pub type Ports = BTreeMap<i64, Node>;

pub fn servers(csv: &Csv) -> IndexMap<&str, Ports> {
    let mut servers: IndexMap<_, Ports> = IndexMap::new();
    for webhook in csv.webhooks() {
        servers
            .entry(webhook.deployment())
            .or_default()
            .insert(webhook.port().into(), Node::of(&webhook.target()));
    }
    for entry in csv.api_services() {
        servers
            .entry(entry["deploymentName"].str())
            .or_default()
            .insert(api_port(entry), api_port(entry).into());
    }
    servers
}

fn api_port(entry: &Node) -> i64 {
    entry["containerPort"].int().unwrap_or(SERVICE_PORT.into())
}

pub fn services(install: &Install, out: &mut Vec<Node>) {
    for deployment in install.bundle.csv.deployments() {
        let name = deployment["name"].str();
        let Some(ports) = install.servers.get(name) else {
            continue;
        };
        let ports = ports.iter().map(
            |(port, target)| map! { "name": port.to_string(), "port": *port, "targetPort": target },
        );
        let mut service = install.object("v1", "Service", &install.service_name(name));
        service.set(
            "spec",
            map! { "selector": deployment.at("spec.selector.matchLabels"), "ports": ports.collect::<Vec<_>>() },
        );
        certificates::annotate_service(install, name, &mut service);
        out.push(service);
    }
}

pub fn client(install: &Install, webhook: Webhook) -> Node {
    let service = map! {
        "name": install.service_name(webhook.deployment()),
        "namespace": install.namespace(),
        "path": &webhook["webhookPath"],
        "port": webhook.port(),
    };
    map! { "service": service }
}

pub fn configurations(install: &Install, out: &mut Vec<Node>) {
    for webhook in install
        .bundle
        .csv
        .webhooks()
        .filter(|webhook| !webhook.is_conversion())
    {
        let (name, is_mutating) = (
            webhook.name().trim_end_matches('-'),
            webhook.kind() == Some(WebhookKind::Mutating),
        );
        let copied = ADMISSION_FIELDS
            .into_iter()
            .filter(|key| is_mutating || *key != "reinvocationPolicy")
            .chain(["admissionReviewVersions"]);
        let mut entry: Node = copied
            .map(|key| (key, &webhook[key]))
            .filter(|(_, value)| !value.is_null())
            .collect();
        entry.set("name", name);
        entry.set("clientConfig", client(install, webhook));
        if !install.options.targets.is_empty() {
            let term = map! { "key": "kubernetes.io/metadata.name", "operator": "In", "values": install.options.targets.clone() };
            entry.set("namespaceSelector", map! { "matchExpressions": vec![term] });
        }
        let kind = if is_mutating {
            "MutatingWebhookConfiguration"
        } else {
            "ValidatingWebhookConfiguration"
        };
        // OLM v1 gives these a namespace, which the API server ignores.
        let mut configuration = install.object("admissionregistration.k8s.io/v1", kind, name);
        if install.is_v0() {
            configuration.set("metadata", map! { "generateName": format!("{name}-") });
        }
        configuration.set("webhooks", vec![entry]);
        certificates::inject(install, webhook.deployment(), &mut configuration);
        out.push(configuration);
    }
}

/// Only OLM v0 gets this far with any.
pub fn api_services(install: &Install, out: &mut Vec<Node>) {
    let mut seen = HashSet::new();
    for entry in install.bundle.csv.api_services() {
        let (group, version) = (entry["group"].str(), entry["version"].str());
        let name = install.service_name(entry["deploymentName"].str());
        let service =
            map! { "name": name, "namespace": install.namespace(), "port": api_port(entry) };
        let mut api = object(
            "apiregistration.k8s.io/v1",
            "APIService",
            &format!("{version}.{group}"),
            None,
        );
        api.set("spec", map! { "group": group, "version": version, "service": service, "groupPriorityMinimum": 2000, "versionPriority": 15 });
        // Several kinds may share one group and version.
        if seen.insert(api.to_json()) {
            out.push(api);
        }
    }
}
