//! Checks a CRD's `spec.conversion`. It must be valid as written, because OLM creates the CRD first
//! and only then points its conversion webhook at the operator.

use std::net::Ipv6Addr;

use super::refusal;
use crate::check::kube::conform::formats::addresses::has_whole_escapes;
use crate::check::kube::webhooks::is_outside;
use crate::check::{Rule, repeats};
use crate::finding::Finding;
use crate::model::kube::crd::Crd;
use crate::model::kube::network::admission::{
    Client, ServiceRef, has_review_version, is_webhook_path,
};
use crate::model::kube::syntax::names::is_dns_label_from_letter;
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[Rule::seen_by_sdk(check_conversion)];

const CLIENT: &str = "spec.conversion.webhook.clientConfig";

fn check_conversion(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let Some(conversion) = crd.conversion().if_set() else {
            continue;
        };
        let strategy = conversion.strategy();
        let webhook = crd.conversion_webhook();

        if strategy != "Webhook" {
            let field = "spec.conversion.strategy";
            if webhook.is_some() || !conversion.review_versions().is_empty() {
                let wanted = "`Webhook`, as a webhook is given";
                findings.push(refusal(crd, strategy, field, wanted));
            } else if strategy != "None" {
                findings.push(refusal(crd, strategy, field, "`None` or `Webhook`"));
            }
        } else if webhook.is_none() {
            let wanted = "complete, with the webhook's client configuration";
            findings.push(refusal(crd, conversion, "spec.conversion", wanted));
        } else if crd.is_v1() {
            check_review_versions(crd, findings);
            check_client(crd, conversion.client(), findings);
        }
    }
}

fn check_review_versions(crd: Crd, findings: &mut Vec<Finding>) {
    let versions = crd.conversion().review_versions();
    let wanted = if !has_review_version(versions) {
        "a list with `v1` or `v1beta1`"
    } else if !versions.strs().all(is_dns_label_from_letter) {
        "a list of names such as `v1beta1`"
    } else if repeats(versions, |version| *version).next().is_some() {
        "a list of different names"
    } else {
        return;
    };
    let field = "spec.conversion.webhook.conversionReviewVersions";
    findings.push(refusal(crd, versions, field, wanted));
}

fn check_client(crd: Crd, client: Client, findings: &mut Vec<Finding>) {
    let url = client.url();
    if url.is_set() == client.service().is_set() {
        findings.push(refusal(
            crd,
            client,
            CLIENT,
            "given either a `service` or a `url`",
        ));
    } else if client.service().is_set() {
        check_service(crd, client.service(), findings);
    } else if !is_plain_https(url.or_empty()) {
        let wanted = "`https://host/path`, with no user, query or fragment";
        findings.push(refusal(crd, url, &format!("{CLIENT}.url"), wanted));
    }
}

fn check_service(crd: Crd, service: ServiceRef, findings: &mut Vec<Finding>) {
    let mut refuse = |place, key: &str, wanted: &str| {
        findings.push(refusal(
            crd,
            place,
            &format!("{CLIENT}.service.{key}"),
            wanted,
        ));
    };
    if service.name().is_empty() {
        refuse(service.name().pos(), "name", "given");
    }
    if service.namespace().is_empty() {
        refuse(
            service.namespace().pos(),
            "namespace",
            "given, though OLM replaces it",
        );
    }
    if is_outside(service.port().get(), 1..=65535) {
        refuse(service.port().pos(), "port", "from 1 to 65535");
    }
    if !is_webhook_path(service.path().or_empty()) {
        let wanted = "lower-case letters, digits, `-` and `.`, with a `/` before each part";
        refuse(service.path().pos(), "path", wanted);
    }
}

/// Whether Go parses this as an `https` URL with no user, query or fragment. The `url` crate is not
/// used, because it follows browsers, which accept different URLs than Go does.
fn is_plain_https(url: &str) -> bool {
    let Some((scheme, rest)) = url.split_once("://") else {
        return false;
    };
    // Strip a trailing `#` or `?`, because Go treats an empty fragment or query as absent.
    let rest = rest.strip_suffix('#').unwrap_or(rest);
    let rest = rest.strip_suffix('?').unwrap_or(rest);
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));

    scheme.eq_ignore_ascii_case("https")
        && !rest.contains(|c: char| c.is_ascii_control() || c == '?' || c == '#')
        && is_host(host)
        && has_whole_escapes(path)
}

fn is_host(host: &str) -> bool {
    let is_port = |port: &str| port.bytes().all(|it| it.is_ascii_digit());
    if let Some((_, bracketed)) = host.split_once('[') {
        let Some((address, after)) = bracketed.split_once(']') else {
            return false;
        };
        let without_zone = address.split("%25").next().unwrap_or_default();
        return without_zone.parse::<Ipv6Addr>().is_ok()
            && (after.is_empty() || after.strip_prefix(':').is_some_and(is_port));
    }
    !host.is_empty()
        && !host.contains([' ', '@', '\\', '^', '`', '{', '|', '}'])
        && has_whole_escapes(host)
        && host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))
}
