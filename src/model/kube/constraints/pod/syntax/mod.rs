//! The formats that the API server requires of string fields in a pod spec.

mod security;
mod storage;

pub use security::*;
pub use storage::*;

use crate::model::kube::constraints::Syntax;
use crate::model::kube::syntax::address::parse_ip;
use crate::model::kube::syntax::names::{Form, is_key, is_lower, is_word};
use crate::model::kube::workload::resources::is_built_in;

pub const PERCENTAGE: Syntax = Syntax {
    allows: |text| percentage(text).is_some(),
    description: "a number without quotes, or a whole percentage such as `25%`",
};

pub const PERCENT_UP_TO_100: Syntax = Syntax {
    allows: |text| percentage(text).is_some_and(|share| share <= 100.0),
    description: "a number without quotes, or a whole percentage up to `100%`",
};

pub fn percentage(text: &str) -> Option<f64> {
    let digits = text.strip_suffix('%')?;
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_whole)
}

pub const NOT_NEGATIVE: Syntax = Syntax {
    allows: |quantity| !quantity.starts_with('-'),
    description: "an amount of zero or more",
};

pub const IP_ADDRESS: Syntax = Syntax {
    allows: |text| parse_ip(text).is_some(),
    description: "an IP address",
};

pub const SEARCH_DOMAIN: Syntax = Syntax {
    allows: is_search_domain,
    description: "a lower-case domain name",
};

fn is_search_domain(text: &str) -> bool {
    let domain = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| is_word(label.strip_prefix('_').unwrap_or(label), is_lower, "-_");
    text == "." || (domain.len() <= 253 && domain.split('.').all(is_label))
}

pub const NAMED_PORT: Syntax = Syntax {
    allows: |text| Form::PortName.allows(text),
    description: "a number without quotes, or the name of one of the container's ports",
};

pub const HEADER_NAME: Syntax = Syntax {
    allows: |text| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'),
    description: "letters, digits and `-`",
};

pub const VARIABLE_NAME: Syntax = Syntax {
    allows: |text| text.chars().all(|c| matches!(c, ' '..='~') && c != '='),
    description: "printable ASCII characters other than `=`",
};

/// A DNS subdomain that may end in `-`. The API server validates some names as name prefixes.
pub const NAME_PREFIX: Syntax = Syntax {
    allows: |text| Form::Subdomain.allows_prefix(text),
    description: Form::Subdomain.description(),
};

pub const FIELD_IN_VARIABLE: Syntax = Syntax {
    allows: |path| is_metadata_value(path) || is_runtime_field(path),
    description: "`metadata.name`, `metadata.namespace`, `metadata.uid`, `metadata.labels['KEY']`, \
                  `metadata.annotations['KEY']`, `spec.nodeName`, `spec.serviceAccountName`, \
                  `status.hostIP`, `status.hostIPs`, `status.podIP` or `status.podIPs`",
};

pub const FIELD_IN_FILE: Syntax = Syntax {
    allows: |path| {
        is_metadata_value(path) || matches!(path, "metadata.labels" | "metadata.annotations")
    },
    description: "`metadata.name`, `metadata.namespace`, `metadata.uid`, `metadata.labels` or \
                  `metadata.annotations`, the last two whole or with `['KEY']`",
};

fn is_metadata_value(path: &str) -> bool {
    match path.strip_suffix("']").and_then(|it| it.split_once("['")) {
        Some(("metadata.labels", key)) => is_key(key),
        Some(("metadata.annotations", key)) => is_key(&key.to_lowercase()),
        _ => matches!(
            path,
            "metadata.name" | "metadata.namespace" | "metadata.uid"
        ),
    }
}

fn is_runtime_field(path: &str) -> bool {
    match path.split_once('.') {
        // `spec.host` is a legacy alias of `spec.nodeName`.
        Some(("spec", key)) => matches!(key, "nodeName" | "host" | "serviceAccountName"),
        Some(("status", key)) => matches!(key, "hostIP" | "hostIPs" | "podIP" | "podIPs"),
        _ => false,
    }
}

pub const RESOURCE_FIELD: Syntax = Syntax {
    allows: |path| match path.split_once('.') {
        Some(("limits" | "requests", name)) => is_built_in(name),
        _ => false,
    },
    description: "`limits.` or `requests.`, then `cpu`, `memory`, `ephemeral-storage` or `hugepages-SIZE`",
};
