//! A CRD's conversion. OLM creates the CRD as it is, and only then points it at the operator.

use url::Url;

use super::refusal;
use crate::check::repeats;
use crate::finding::Finding;
use crate::model::kube::admission::{Client, ServiceRef, has_review_version, is_webhook_path};
use crate::model::kube::crd::Crd;
use crate::model::kube::names::is_dns_label_from_letter;
use crate::model::olm::bundle::Bundle;

const CLIENT: &str = "spec.conversion.webhook.clientConfig";

pub fn check_conversion(bundle: &Bundle, findings: &mut Vec<Finding>) {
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
    if service
        .port()
        .get()
        .is_some_and(|port| !(1..=65535).contains(&port))
    {
        refuse(service.port().pos(), "port", "from 1 to 65535");
    }
    if !is_webhook_path(service.path().or_empty()) {
        let wanted = "lower-case letters, digits, `-` and `.`, with a `/` before each part";
        refuse(service.path().pos(), "path", wanted);
    }
}

fn is_plain_https(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else {
        return false;
    };
    // The parser follows browsers, which mend these where Go gives up.
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let is_mended = host.is_empty() || host.contains(['@', '\\', '{', '}', ' ']);
    if !scheme.eq_ignore_ascii_case("https") || is_mended {
        return false;
    }
    match Url::parse(text) {
        Ok(url) => {
            url.query().is_none_or(str::is_empty) && url.fragment().is_none_or(str::is_empty)
        }
        // Go takes any host of such characters, and any digits as a port.
        Err(_) => {
            let (name, port) = host.rsplit_once(':').unwrap_or((host, ""));
            !name.contains(['%', '[']) && port.bytes().all(|it| it.is_ascii_digit())
        }
    }
}
