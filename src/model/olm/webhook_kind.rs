//! The three kinds of webhook that a CSV can define, and constants for their definitions.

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

    /// The value of `type` for this kind in a CSV's `webhookdefinitions`.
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

/// The fields that a CSV's webhook definition and a Kubernetes admission webhook have in common.
pub const ADMISSION_FIELDS: [&str; 7] = [
    "rules",
    "failurePolicy",
    "matchPolicy",
    "objectSelector",
    "reinvocationPolicy",
    "sideEffects",
    "timeoutSeconds",
];

/// The Service port that the API server calls when a webhook specifies no port.
pub const SERVICE_PORT: i64 = 443;
