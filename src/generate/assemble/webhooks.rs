//! Builds the CSV's `spec.webhookdefinitions` from the admission and conversion webhooks.

use indexmap::IndexMap;

use crate::finding::{Code, Finding};
use crate::generate::resolve::webhooks::Route;
use crate::model::kube::ObjectId;
use crate::model::olm::entries::{Endpoint, review_versions};
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::Text;
use crate::text::yaml::Node;

/// A conversion webhook's address. CRDs with the same address share one webhook definition.
#[derive(PartialEq, Eq, Hash)]
struct Address<'a> {
    service: Option<ObjectId>,
    port: i64,
    path: Text<'a>,
    /// The CRD's name if it is a v1 CRD with an explicit port, which operator-sdk never merges.
    only_for: Option<&'a str>,
}

struct Conversion<'a> {
    endpoint: Endpoint<'a>,
    crds: Vec<&'a str>,
}

pub fn definitions(routes: &[Route], findings: &mut Vec<Finding>) -> Vec<Node> {
    let mut definitions = Vec::new();
    // Group conversion webhooks by address, and then by their `conversionReviewVersions`.
    let mut conversions: IndexMap<Address, IndexMap<String, Conversion>> = IndexMap::new();
    for route in routes {
        let Some(endpoint) = endpoint(route) else {
            continue;
        };
        if let Some(webhook) = route.admission {
            definitions.push(endpoint.admission(webhook));
            continue;
        }
        let at_address = conversions.entry(address(route)).or_default();
        let versions = review_versions(endpoint.review_versions).to_json();
        if let Some((_, first)) = at_address.first()
            && !at_address.contains_key(&versions)
        {
            findings.push(not_merged(route, &endpoint, first.crds[0]));
        }
        let crds = Vec::new();
        let conversion = at_address
            .entry(versions)
            .or_insert(Conversion { endpoint, crds });
        conversion.crds.push(route.name);
    }
    for conversion in conversions.into_values().flat_map(IndexMap::into_values) {
        definitions.push(conversion.endpoint.conversion(conversion.crds));
    }
    definitions.sort_by_cached_key(|it| WebhookDefinition::of(it).name().to_string());
    definitions
}

fn endpoint<'a>(route: &Route<'a>) -> Option<Endpoint<'a>> {
    let backend = route.backend.ok()?;
    Some(Endpoint {
        kind: route.kind.webhook()?,
        pos: route.pos,
        deployment: backend.deployment.name(),
        container_port: backend.container_port,
        target_port: backend.target_port,
        path: route.path(),
        review_versions: route.review_versions?,
    })
}

fn address<'a>(route: &Route<'a>) -> Address<'a> {
    let stays_alone = route.owner.version() == "v1" && route.client.service().port().is_set();
    Address {
        service: route.service.map(|service| service.id()),
        port: route.service_port(),
        path: route.path(),
        only_for: stays_alone.then_some(route.name),
    }
}

fn not_merged(route: &Route, endpoint: &Endpoint, other: &str) -> Finding {
    let cause = format!(
        "CRDs `{}` and `{other}` share a conversion webhook but not their \
         `conversionReviewVersions`, so each gets its own entry",
        route.name
    );
    Code::ConversionSplit
        .at(endpoint.review_versions.node().pos.or(route.pos), cause)
        .help("give them the same `conversionReviewVersions`")
}
