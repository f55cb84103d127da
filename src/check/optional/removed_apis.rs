//! APIs that Kubernetes no longer serves.

use std::fmt;
use std::str::FromStr;

use crate::check::Values;
use crate::finding::{Finding, say};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;

/// The first two numbers of a version.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct KubeVersion(pub u32, pub u32);

pub struct Removed {
    pub pos: Pos,
    pub what: String,
    pub since: KubeVersion,
}

pub fn check(bundle: &Bundle, values: &Values, out: &mut Vec<Finding>) {
    let least: Option<KubeVersion> = bundle.csv.at("spec.minKubeVersion").str().parse().ok();
    for Removed { pos, what, since } in used(bundle) {
        out.push(
            match [values.kube_version, least]
                .into_iter()
                .flatten()
                .find(|target| *target >= since)
            {
                Some(target) => say::api_removed(pos, what, since, target),
                None => say::api_deprecated(pos, what, since),
            },
        );
    }
    for rule in bundle
        .csv
        .all_permissions()
        .flat_map(|entry| entry["rules"].items())
    {
        if rule["apiGroups"].has("policy") && rule["resources"].has("podsecuritypolicies") {
            out.push(say::api_deprecated(
                rule.pos,
                "this rule about `podsecuritypolicies`",
                KubeVersion(1, 25),
            ));
        }
    }
}

pub fn used(bundle: &Bundle) -> Vec<Removed> {
    let shipped = bundle.manifests.iter().map(|object| {
        (
            &object["apiVersion"],
            object.kind_name(),
            object.to_string(),
        )
    });
    let resources = bundle
        .csv
        .owned()
        .iter()
        .chain(bundle.csv.required())
        .flat_map(|entry| entry["resources"].items());
    let listed = resources.map(|it| {
        (
            &it["version"],
            it["kind"].str(),
            format!("the listed resource {}", it["kind"].str()),
        )
    });
    let removed = shipped.chain(listed).filter_map(|(api, kind, what)| {
        Some(Removed {
            pos: api.pos,
            what: format!("{what} in `{}`", api.str()),
            since: removal(api.str(), kind)?,
        })
    });
    removed.collect()
}

fn removal(api_version: &str, kind: &str) -> Option<KubeVersion> {
    let minor = match api_version.split_once('/')? {
        ("batch" | "discovery.k8s.io" | "events.k8s.io" | "policy" | "node.k8s.io", "v1beta1")
        | ("autoscaling", "v2beta1") => 25,
        ("autoscaling", "v2beta2") => 26,
        ("storage.k8s.io", "v1beta1") if kind == "CSIStorageCapacity" => 27,
        ("admissionregistration.k8s.io" | "networking.k8s.io", "v1beta1")
            if !(kind.ends_with("WebhookConfiguration") || kind.starts_with("Ingress")) =>
        {
            return None;
        }
        (
            "admissionregistration.k8s.io"
            | "apiextensions.k8s.io"
            | "apiregistration.k8s.io"
            | "authentication.k8s.io"
            | "authorization.k8s.io"
            | "certificates.k8s.io"
            | "coordination.k8s.io"
            | "extensions"
            | "networking.k8s.io"
            | "rbac.authorization.k8s.io"
            | "scheduling.k8s.io"
            | "storage.k8s.io",
            "v1beta1",
        ) => 22,
        _ => return None,
    };
    Some(KubeVersion(1, minor))
}

impl FromStr for KubeVersion {
    type Err = ();

    fn from_str(text: &str) -> Result<KubeVersion, ()> {
        let mut numbers = text
            .trim()
            .trim_start_matches('v')
            .split('.')
            .map(|part| part.parse().map_err(drop));
        Ok(KubeVersion(
            numbers.next().ok_or(())??,
            numbers.next().unwrap_or(Ok(0))?,
        ))
    }
}

impl fmt::Display for KubeVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
