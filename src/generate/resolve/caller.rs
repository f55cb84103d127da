//! Why the Kubernetes API server calls a Service: for a webhook, or for an aggregated API service.

use std::fmt;

use crate::model::olm::WebhookKind;

/// The type name shown for an API service, in the place where a webhook shows `validating`.
pub const API_SERVICE: &str = "apiservice";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    Webhook(WebhookKind),
    ApiService(Entry),
}

/// Whether the base CSV has an entry for an API service, and whether the entry names a Deployment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Absent,
    WithoutDeployment,
    WithDeployment,
}

impl Caller {
    pub fn webhook(self) -> Option<WebhookKind> {
        match self {
            Caller::Webhook(kind) => Some(kind),
            Caller::ApiService(_) => None,
        }
    }

    pub fn is_conversion(self) -> bool {
        self == Caller::Webhook(WebhookKind::Conversion)
    }

    /// Whether the CSV will list this caller. An API service is listed only if the base CSV has it.
    pub fn reaches_csv(self) -> bool {
        self != Caller::ApiService(Entry::Absent)
    }
}

impl fmt::Display for Caller {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Caller::Webhook(kind) => kind.fmt(out),
            Caller::ApiService(_) => out.write_str(API_SERVICE),
        }
    }
}
