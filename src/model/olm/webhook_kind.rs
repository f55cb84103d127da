//! The kinds of webhook, and what their definitions share with Kubernetes' own.

use std::fmt;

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

/// The port of a Service that Kubernetes calls when a webhook names none.
pub const SERVICE_PORT: i64 = 443;
