//! Collects webhooks and API services for the preview page, grouped by Deployment and port.

use indexmap::IndexMap;
use serde::Serialize;

use crate::inspect::wiring::InstalledChain;
use crate::model::kube::network::admission::WebhookRule;
use crate::model::olm::apis::ApiServiceEntry;
use crate::model::olm::csv::Csv;
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::PortRef;

#[derive(Serialize)]
pub struct Server<'a> {
    wiring: InstalledChain,
    endpoints: Vec<Endpoint<'a>>,
}

#[derive(Serialize)]
struct Endpoint<'a> {
    kind: String,
    name: String,
    path: Option<&'a str>,
    /// Descriptions of the requests that this webhook or API service receives.
    requests: Vec<String>,
    fails_closed: bool,
}

pub fn of(csv: Csv<'_>) -> Vec<Server<'_>> {
    let mut by_wiring: IndexMap<_, Vec<_>> = IndexMap::new();
    for it in csv.webhooks() {
        let wiring = InstalledChain::new(csv, it.deployment().or_empty(), it.port(), it.target());
        by_wiring.entry(wiring).or_default().push(webhook(it));
    }
    for it in csv.registered_api_services().into_values() {
        let target = PortRef::Number(it.port());
        let wiring = InstalledChain::new(csv, it.deployment().or_empty(), it.port(), target);
        by_wiring.entry(wiring).or_default().push(api_service(it));
    }

    let server = |(wiring, endpoints)| Server { wiring, endpoints };
    by_wiring.into_iter().map(server).collect()
}

fn webhook(definition: WebhookDefinition<'_>) -> Endpoint<'_> {
    let mut requests: Vec<_> = definition.rules().iter().map(rule_text).collect();
    for crd in definition.converted_crds() {
        requests.push(format!("Converts `{crd}`"));
    }
    let kind = match definition.kind() {
        Some(kind) => kind.to_string(),
        None => definition.type_name().to_string(),
    };
    Endpoint {
        kind,
        name: definition.name().to_string(),
        path: definition.path().non_empty(),
        requests,
        fails_closed: definition.fails_closed(),
    }
}

fn rule_text(rule: WebhookRule) -> String {
    let operations = Vec::from_iter(rule.operations().strs()).join(", ");
    let resources = Vec::from_iter(rule.resources().strs()).join("`, `");
    let groups = rule.groups().iter();
    let groups = groups.map(|group| group.non_empty().unwrap_or("core"));
    let groups = Vec::from_iter(groups).join("`, `");
    format!("{operations} of `{resources}` in `{groups}`")
}

fn api_service(entry: ApiServiceEntry<'_>) -> Endpoint<'_> {
    let (group, version) = (entry.group(), entry.version());
    Endpoint {
        kind: "API service".to_owned(),
        name: entry.registered_name(),
        path: None,
        requests: vec![format!("Serves `/apis/{group}/{version}`")],
        fails_closed: false,
    }
}
