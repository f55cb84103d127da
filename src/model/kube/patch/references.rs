//! Updates the fields in which one object refers to another by name, after an object is renamed.

use crate::model::kube::Object;
use crate::text::yaml::{Node, Value};

/// The kind, namespace and name by which an object is referenced. The namespace may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

/// The kind of object that a reference field points to.
#[derive(Clone, Copy)]
enum Target {
    Kind(&'static str),
    /// The kind is read from the `kind` field next to the name, and defaults to this value.
    Stated(&'static str),
}

/// A reference field: its dotted path, which descends into lists, and the kind that it points to.
type Field = (&'static str, Target);

const CONFIG_MAP: Target = Target::Kind("ConfigMap");
const SECRET: Target = Target::Kind("Secret");
const SERVICE: Target = Target::Kind("Service");
const ACCOUNT: Target = Target::Kind("ServiceAccount");

const CONTAINER_FIELDS: &[Field] = &[
    ("env.valueFrom.configMapKeyRef.name", CONFIG_MAP),
    ("env.valueFrom.secretKeyRef.name", SECRET),
    ("envFrom.configMapRef.name", CONFIG_MAP),
    ("envFrom.secretRef.name", SECRET),
];

const POD_FIELDS: &[Field] = &[
    ("imagePullSecrets.name", SECRET),
    ("priorityClassName", Target::Kind("PriorityClass")),
    ("serviceAccount", ACCOUNT),
    ("serviceAccountName", ACCOUNT),
    ("volumes.configMap.name", CONFIG_MAP),
    ("volumes.csi.nodePublishSecretRef.name", SECRET),
    ("volumes.projected.sources.configMap.name", CONFIG_MAP),
    ("volumes.projected.sources.secret.name", SECRET),
    ("volumes.secret.secretName", SECRET),
];

/// The Secret and ConfigMap references in an endpoint of a ServiceMonitor or a PodMonitor.
const ENDPOINT_FIELDS: &[Field] = &[
    ("authorization.credentials.name", SECRET),
    ("basicAuth.password.name", SECRET),
    ("basicAuth.username.name", SECRET),
    ("bearerTokenSecret.name", SECRET),
    ("oauth2.clientId.configMap.name", CONFIG_MAP),
    ("oauth2.clientId.secret.name", SECRET),
    ("oauth2.clientSecret.name", SECRET),
    ("tlsConfig.ca.configMap.name", CONFIG_MAP),
    ("tlsConfig.ca.secret.name", SECRET),
    ("tlsConfig.cert.configMap.name", CONFIG_MAP),
    ("tlsConfig.cert.secret.name", SECRET),
    ("tlsConfig.keySecret.name", SECRET),
];

/// Maps a resource in an RBAC rule to the kind of object that the rule's `resourceNames` refer to.
const RESOURCES: [(&str, &str); 7] = [
    ("clusterroles", "ClusterRole"),
    ("configmaps", "ConfigMap"),
    ("deployments", "Deployment"),
    ("roles", "Role"),
    ("secrets", "Secret"),
    ("serviceaccounts", "ServiceAccount"),
    ("services", "Service"),
];

/// The reference fields of `kind`, apart from those in a pod spec, an endpoint or an RBAC rule.
/// kustomize updates most of the same fields, by default or as scaffolds configure it.
fn fields_of(kind: &str) -> &'static [Field] {
    match kind {
        "RoleBinding" | "ClusterRoleBinding" => &[
            ("roleRef.name", Target::Stated("Role")),
            ("subjects.name", Target::Stated("ServiceAccount")),
        ],
        "ServiceAccount" => &[("imagePullSecrets.name", SECRET), ("secrets.name", SECRET)],
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
            &[("webhooks.clientConfig.service.name", SERVICE)]
        }
        "APIService" => &[("spec.service.name", SERVICE)],
        "CustomResourceDefinition" => &[
            ("spec.conversion.webhook.clientConfig.service.name", SERVICE),
            ("spec.conversion.webhookClientConfig.service.name", SERVICE),
        ],
        "Certificate" => &[("spec.issuerRef.name", Target::Stated("Issuer"))],
        "ConsolePlugin" => &[
            ("spec.backend.service.name", SERVICE),
            ("spec.proxy.endpoint.service.name", SERVICE),
        ],
        "VerticalPodAutoscaler" => &[("spec.targetRef.name", Target::Stated("Deployment"))],
        "ClusterServiceVersion" => &[(
            "spec.apiservicedefinitions.owned.deploymentName",
            Target::Kind("Deployment"),
        )],
        _ => &[],
    }
}

fn pod_path(kind: &str) -> Option<&'static str> {
    match kind {
        "Pod" => Some("spec"),
        "DaemonSet" | "Deployment" | "Job" | "StatefulSet" => Some("spec.template.spec"),
        "CronJob" => Some("spec.jobTemplate.spec.template.spec"),
        _ => None,
    }
}

impl Object {
    pub fn identity(&self) -> Identity {
        Identity {
            kind: self.kind_name().to_owned(),
            namespace: self.namespace().to_owned(),
            name: self.name().to_owned(),
        }
    }

    /// Rewrites each reference in this object for which `renamed` returns a new identity. A
    /// reference without a namespace is looked up in `namespace`.
    pub fn follow_renames(
        &mut self,
        namespace: &str,
        renamed: &dyn Fn(&Identity) -> Option<Identity>,
    ) {
        let updater = ReferenceUpdater { namespace, renamed };
        let kind = self.kind_name().to_owned();
        updater.follow(&mut self.node, fields_of(&kind));

        if let Some(pod) = pod_path(&kind).and_then(|path| self.node.get_mut(path)) {
            updater.follow(pod, POD_FIELDS);
            for list in ["containers", "initContainers"] {
                for container in pod.items_mut(list) {
                    updater.follow(container, CONTAINER_FIELDS);
                }
            }
        }
        let endpoints = match kind.as_str() {
            "ServiceMonitor" => self.node.items_mut("spec.endpoints"),
            "PodMonitor" => self.node.items_mut("spec.podMetricsEndpoints"),
            _ => &mut [],
        };
        for endpoint in endpoints {
            updater.follow(endpoint, ENDPOINT_FIELDS);
        }
        if self.kind.is_role() {
            for rule in self.node.items_mut("rules") {
                updater.follow_in_rule(rule);
            }
        }
    }
}

struct ReferenceUpdater<'a> {
    namespace: &'a str,
    renamed: &'a dyn Fn(&Identity) -> Option<Identity>,
}

impl ReferenceUpdater<'_> {
    fn follow(&self, node: &mut Node, fields: &[Field]) {
        for (path, target) in fields {
            self.follow_path(node, path, *target);
        }
    }

    fn follow_path(&self, node: &mut Node, path: &str, target: Target) {
        if let Value::Seq(items) = &mut node.value {
            for item in items {
                self.follow_path(item, path, target);
            }
            return;
        }
        match path.split_once('.') {
            Some((key, rest)) => {
                if let Some(child) = node.get_mut(key) {
                    self.follow_path(child, rest, target);
                }
            }
            None => self.rename(node, path, target),
        }
    }

    /// Updates the name at `holder[key]`, and the namespace next to it, if the target was renamed.
    fn rename(&self, holder: &mut Node, key: &str, target: Target) {
        let kind = match target {
            Target::Kind(kind) => kind,
            Target::Stated(usual) => holder["kind"].as_str().unwrap_or(usual),
        };
        let own_namespace = holder["namespace"].as_str();
        let old = Identity {
            kind: kind.to_owned(),
            namespace: own_namespace.unwrap_or(self.namespace).to_owned(),
            name: holder[key].str().to_owned(),
        };
        let Some(new) = (self.renamed)(&old) else {
            return;
        };
        if own_namespace.is_some() && !new.namespace.is_empty() {
            holder.set("namespace", new.namespace);
        }
        holder.set(key, new.name);
    }

    fn follow_in_rule(&self, rule: &mut Node) {
        for (plural, kind) in RESOURCES {
            // Ignore a subresource after the slash, as in `deployments/scale`.
            let is_of_kind = |resource: &Node| resource.str().split('/').next() == Some(plural);
            if !rule["resources"].items().iter().any(is_of_kind) {
                continue;
            }
            for name in rule.items_mut("resourceNames") {
                let old = Identity {
                    kind: kind.to_owned(),
                    namespace: self.namespace.to_owned(),
                    name: name.str().to_owned(),
                };
                if let Some(new) = (self.renamed)(&old) {
                    *name = Node::from(new.name).placed(name.pos);
                }
            }
        }
    }
}
