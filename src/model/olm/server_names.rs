//! The names of the Service and the Secret that OLM creates for a webhook or API service's server.

use crate::model::kube::syntax::names::LABEL_LIMIT;

/// The name of the Service that OLM v0 creates for a Deployment's webhooks.
pub fn service_name(deployment: &str) -> String {
    format!("{}-service", deployment.replace('.', "-"))
}

/// The name of the Secret in which OLM v0 stores a Deployment's serving certificate.
pub fn secret_name(deployment: &str) -> String {
    format!("{}-cert", service_name(deployment))
}

pub fn v1_service_name(deployment: &str) -> String {
    shortened(&deployment.replace('.', "-"), "service")
}

pub fn v1_secret_name(deployment: &str) -> String {
    shortened(&v1_service_name(deployment), "cert")
}

/// Joins `base-suffix`, truncating a long `base`. As in OLM v1, the result can be 64 characters.
pub fn shortened(base: &str, suffix: &str) -> String {
    if base.len() + suffix.len() <= LABEL_LIMIT {
        return format!("{base}-{suffix}");
    }
    let room = LABEL_LIMIT - 1 - suffix.len();
    let start: String = base.chars().take(room).collect();
    format!("{start}-{suffix}")
}
