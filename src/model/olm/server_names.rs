//! What OLM calls the Service and the Secret that it makes for a server.

use crate::model::kube::syntax::names::LABEL_LIMIT;

/// The Service that OLM puts in front of a Deployment's webhooks.
pub fn service_name(deployment: &str) -> String {
    format!("{}-service", deployment.replace('.', "-"))
}

/// The Secret that holds that Service's certificate.
pub fn secret_name(deployment: &str) -> String {
    format!("{}-cert", service_name(deployment))
}

pub fn v1_service_name(deployment: &str) -> String {
    shortened(&deployment.replace('.', "-"), "service")
}

pub fn v1_secret_name(deployment: &str) -> String {
    shortened(&v1_service_name(deployment), "cert")
}

/// How OLM v1 joins two parts of a name. It can come to 64 characters there too.
pub fn shortened(base: &str, suffix: &str) -> String {
    if base.len() + suffix.len() <= LABEL_LIMIT {
        return format!("{base}-{suffix}");
    }
    let room = LABEL_LIMIT - 1 - suffix.len();
    let start: String = base.chars().take(room).collect();
    format!("{start}-{suffix}")
}
