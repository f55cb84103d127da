//! What the API server calls a Service for.

use std::fmt;

use crate::model::olm::WebhookKind;

/// What stands for an API service where a webhook has its type.
pub const API_SERVICE: &str = "apiservice";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    Webhook(WebhookKind),
    ApiService(Entry),
}

/// What the base says of an API service.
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

    /// Whether the CSV will have it. Only the base knows the kinds of an API service.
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
