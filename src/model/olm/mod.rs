//! Names and limits that OLM fixes.

pub mod apis;
pub mod base;
pub mod bundle;
pub mod csv;
pub mod descriptor;
pub mod draft;
pub mod entries;
pub mod images;
pub mod layout;
pub mod listing;
pub mod metadata;
pub mod metadata_file;
pub mod old_csv;
pub mod owned_crd;
pub mod property;
pub mod range;
pub mod server;
pub mod strategy;
pub mod webhook;
pub mod written;

use std::fmt;

/// Whether a bundle may hold a kind, and if so whether OLM puts it in the install namespace.
pub fn scope_of(kind: &str) -> Option<Scope> {
    match kind {
        "ClusterServiceVersion"
        | "Secret"
        | "ConfigMap"
        | "Service"
        | "ServiceAccount"
        | "Role"
        | "RoleBinding"
        | "PrometheusRule"
        | "ServiceMonitor"
        | "PodMonitor"
        | "PodDisruptionBudget"
        | "NetworkPolicy" => Some(Scope::Namespaced),
        "CustomResourceDefinition"
        | "ClusterRole"
        | "ClusterRoleBinding"
        | "PriorityClass"
        | "VerticalPodAutoscaler"
        | "ConsoleYAMLSample"
        | "ConsoleQuickStart"
        | "ConsoleCLIDownload"
        | "ConsoleLink"
        | "ConsolePlugin" => Some(Scope::Cluster),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Namespaced,
    Cluster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WebhookKind {
    Validating,
    Mutating,
    Conversion,
}

impl WebhookKind {
    pub const ALL: [WebhookKind; 3] = [
        WebhookKind::Validating,
        WebhookKind::Mutating,
        WebhookKind::Conversion,
    ];

    /// The `type` of a webhook definition.
    pub fn type_name(self) -> &'static str {
        match self {
            WebhookKind::Validating => "ValidatingAdmissionWebhook",
            WebhookKind::Mutating => "MutatingAdmissionWebhook",
            WebhookKind::Conversion => "ConversionWebhook",
        }
    }
}

impl fmt::Display for WebhookKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            WebhookKind::Validating => "validating",
            WebhookKind::Mutating => "mutating",
            WebhookKind::Conversion => "conversion",
        })
    }
}

/// The fields that a CSV's webhook definition shares with an admission webhook.
pub const ADMISSION_FIELDS: [&str; 7] = [
    "rules",
    "failurePolicy",
    "matchPolicy",
    "objectSelector",
    "reinvocationPolicy",
    "sideEffects",
    "timeoutSeconds",
];

/// OLM's two generations.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Generation {
    V0,
    V1,
}

/// The port of a Service that Kubernetes calls when a webhook names none.
pub const SERVICE_PORT: i32 = 443;

pub const ALL_NAMESPACES: &str = "AllNamespaces";

pub const INSTALL_MODES: [&str; 4] = [
    "OwnNamespace",
    "SingleNamespace",
    "MultiNamespace",
    ALL_NAMESPACES,
];

/// What a bundle's manifests may come to, each gzipped and in base64: OLM v0 unpacks them into one ConfigMap.
pub const SIZE_LIMIT: usize = 1 << 20;

/// A volume that OLM adds to each Deployment that serves a webhook.
#[derive(Clone, Copy, Debug)]
pub struct CertVolume {
    pub name: &'static str,
    pub path: &'static str,
    /// The names of the certificate's and the key's files.
    pub files: [&'static str; 2],
}

pub const WEBHOOK_CERT: CertVolume = CertVolume {
    name: "webhook-cert",
    path: "/tmp/k8s-webhook-server/serving-certs",
    files: ["tls.crt", "tls.key"],
};

pub const API_SERVICE_CERT: CertVolume = CertVolume {
    name: "apiservice-cert",
    path: "/apiserver.local.config/certificates",
    files: ["apiserver.crt", "apiserver.key"],
};

pub const CERT_VOLUMES: [CertVolume; 2] = [WEBHOOK_CERT, API_SERVICE_CERT];

pub fn is_cert_volume(name: &str) -> bool {
    CERT_VOLUMES.iter().any(|volume| volume.name == name)
}

pub fn is_cert_path(path: &str) -> bool {
    CERT_VOLUMES.iter().any(|volume| volume.path == path)
}

/// The Service that OLM puts in front of a Deployment's webhooks.
pub fn service_name(deployment: &str) -> String {
    format!("{}-service", deployment.replace('.', "-"))
}

/// How OLM v1 joins two parts of a name. It can come to 64 characters there too.
pub fn shortened(base: &str, suffix: &str) -> String {
    let room = if base.len() + suffix.len() > 63 {
        62 - suffix.len()
    } else {
        base.len()
    };
    format!("{}-{suffix}", base.chars().take(room).collect::<String>())
}

pub fn v1_service_name(deployment: &str) -> String {
    shortened(&deployment.replace('.', "-"), "service")
}

pub fn v1_secret_name(deployment: &str) -> String {
    shortened(&v1_service_name(deployment), "cert")
}

/// The Secret that holds that Service's certificate.
pub fn secret_name(deployment: &str) -> String {
    format!("{}-cert", service_name(deployment))
}
