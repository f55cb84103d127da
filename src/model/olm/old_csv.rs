//! Reads the parts of a finished CSV.

use std::ops::Deref;

use indexmap::IndexMap;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::{SERVICE_PORT, WebhookKind};
use crate::model::kube::{Object, pod};
use crate::text::yaml::Node;

#[derive(Clone, Debug)]
pub struct Csv(pub Object);

/// One of a CSV's webhook definitions.
#[derive(Clone, Copy, Debug)]
pub struct Webhook<'a>(pub &'a Node);

impl Csv {
    pub fn annotate(&mut self, key: &str, value: impl Into<Node>) {
        self.0.node.make("metadata.annotations").set(key, value);
    }

    pub fn webhooks(&self) -> impl Iterator<Item = Webhook<'_>> + Clone {
        self.at("spec.webhookdefinitions")
            .items()
            .iter()
            .map(Webhook)
    }

    pub fn deployments(&self) -> &[Node] {
        self.at("spec.install.spec.deployments").items()
    }

    /// The Deployments that serve webhooks, each with those webhooks.
    pub fn servers(&self) -> Vec<(&Node, Vec<Webhook<'_>>)> {
        let mut served: IndexMap<&str, Vec<Webhook>> = IndexMap::new();
        self.webhooks().for_each(|webhook| {
            served
                .entry(webhook.deployment())
                .or_default()
                .push(webhook)
        });
        let deployments = self.deployments().iter();
        deployments
            .filter_map(|entry| Some((entry, served.swap_remove(entry["name"].str())?)))
            .collect()
    }

    pub fn permissions(&self) -> &[Node] {
        self.at("spec.install.spec.permissions").items()
    }

    pub fn cluster_permissions(&self) -> &[Node] {
        self.at("spec.install.spec.clusterPermissions").items()
    }

    pub fn all_permissions(&self) -> impl Iterator<Item = &Node> {
        self.permissions().iter().chain(self.cluster_permissions())
    }

    pub fn owned(&self) -> &[Node] {
        self.at("spec.customresourcedefinitions.owned").items()
    }

    pub fn required(&self) -> &[Node] {
        self.at("spec.customresourcedefinitions.required").items()
    }

    pub fn api_services(&self) -> &[Node] {
        self.at("spec.apiservicedefinitions.owned").items()
    }

    pub fn related_images(&self) -> &[Node] {
        self.at("spec.relatedImages").items()
    }

    /// The container that scaffolds call `manager`, or else the first pod's default one, with its Deployment.
    pub fn manager(&self) -> Option<(&Node, &Node)> {
        let all = self.deployments().iter().flat_map(|entry| {
            pod::containers(entry)
                .iter()
                .map(move |container| (entry, container))
        });
        let find = |is_it: fn(&Node, &str) -> bool| {
            all.clone()
                .find(|(entry, container)| is_it(entry, container["name"].str()))
        };
        find(|_, name| name == "manager")
            .or_else(|| {
                find(|entry, name| {
                    entry.at("spec.template.metadata.annotations")["kubectl.kubernetes.io/default-container"].str()
                        == name
                })
            })
            .or_else(|| find(|_, name| name != "kube-rbac-proxy"))
    }

    /// The annotation that holds the examples.
    pub fn examples(&self) -> &Node {
        Some(self.annotation("alm-examples"))
            .filter(|own| !own.is_null())
            .unwrap_or(self.annotation("olm.examples"))
    }

    /// What says which releases it upgrades from, under the keys of a channel's entry.
    pub fn edges(&self) -> [(&'static str, &Node); 3] {
        [
            ("replaces", self.at("spec.replaces")),
            ("skips", self.at("spec.skips")),
            ("skipRange", self.annotation("olm.skipRange")),
        ]
    }

    /// `None` where the canonical form only filled in `0.0.0`.
    pub fn given_version(&self) -> Option<&str> {
        let version = self.at("spec.version");
        version
            .as_str()
            .filter(|text| version.pos != crate::text::source::Pos::NONE || *text != "0.0.0")
    }

    pub fn version(&self) -> semver::Version {
        self.at("spec.version")
            .str()
            .parse()
            .unwrap_or(semver::Version::new(0, 0, 0))
    }

    /// The install modes that it supports.
    pub fn install_modes(&self) -> Vec<&str> {
        let modes = self.at("spec.installModes").items().iter();
        modes
            .filter(|mode| mode["supported"].is_true())
            .map(|mode| mode["type"].str())
            .collect()
    }
}

impl Deref for Csv {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl<'a> Webhook<'a> {
    pub fn name(self) -> &'a str {
        self.0["generateName"].str()
    }

    pub fn kind(self) -> Option<WebhookKind> {
        WebhookKind::ALL
            .into_iter()
            .find(|kind| kind.type_name() == self.0["type"].str())
    }

    pub fn deployment(self) -> &'a str {
        self.0["deploymentName"].str()
    }

    /// The port of OLM's Service.
    pub fn port(self) -> i32 {
        self.0["containerPort"]
            .int()
            .and_then(|port| port.try_into().ok())
            .unwrap_or(SERVICE_PORT)
    }

    /// The port of the pod.
    pub fn target(self) -> IntOrString {
        pod::target_port(self.0["targetPort"].view(), self.port())
    }

    pub fn name_pos(self) -> crate::text::source::Pos {
        self.pos_of("generateName")
    }

    pub fn is_conversion(self) -> bool {
        self.kind() == Some(WebhookKind::Conversion)
    }
}

impl Deref for Webhook<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.0
    }
}
