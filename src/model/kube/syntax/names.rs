//! Validates names by Kubernetes' rules: DNS labels, subdomains, label keys and so on.

use std::fmt::Display;

use crate::finding::{Code, Finding};
use crate::text::source::Placed;

/// A format that Kubernetes requires of some kind of name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    DnsLabel,
    /// An RFC 1035 label, which starts with a letter. Service names and CRD plurals need this.
    DnsLabelFromLetter,
    Subdomain,
    /// A DNS subdomain of at most 63 characters, so that it is also a valid label value.
    ShortSubdomain,
    /// A domain with three or more parts, and at most 63 characters because OLM puts it in a label.
    WebhookName,
    PathSegment,
    LabelValue,
    /// The key of a label or an annotation.
    Key,
    /// A key in the data of a ConfigMap or a Secret, which must also be a valid file name.
    DataKey,
    /// The name of a container port (an IANA service name).
    PortName,
}

impl Form {
    pub fn allows(self, name: &str) -> bool {
        match self {
            Form::DnsLabel => is_dns_label(name),
            Form::DnsLabelFromLetter => is_dns_label_from_letter(name),
            Form::Subdomain => is_subdomain(name),
            Form::ShortSubdomain => is_subdomain(name) && name.len() <= LABEL_LIMIT,
            Form::WebhookName => Form::ShortSubdomain.allows(name) && name.split('.').count() >= 3,
            Form::PathSegment => !name.contains(['/', '%']) && !matches!(name, "" | "." | ".."),
            Form::LabelValue => is_label_value(name),
            Form::Key => is_key(name),
            Form::DataKey => is_data_key(name),
            Form::PortName => is_port_name(name),
        }
    }

    /// Whether `prefix` is valid as the start of a name, as the API server checks `generateName`.
    pub fn allows_prefix(self, prefix: &str) -> bool {
        // The API server replaces a trailing dash and the character before it with `a`.
        let Some(stem) = prefix.strip_suffix('-').filter(|stem| !stem.is_empty()) else {
            return self.allows(prefix);
        };
        let kept = stem.get(..stem.len() - 1);
        kept.is_some_and(|kept| self.allows(&format!("{kept}a")))
    }

    pub const fn description(self) -> &'static str {
        match self {
            Form::DnsLabel => "lower-case letters, digits and `-`, up to 63 of them",
            Form::DnsLabelFromLetter => {
                "lower-case letters, digits and `-`, up to 63 of them and starting with a letter"
            }
            Form::Subdomain => "lower-case letters, digits, `-` and `.`, up to 253 of them",
            Form::ShortSubdomain => "lower-case letters, digits, `-` and `.`, up to 63 of them",
            Form::WebhookName => {
                "a lower-case domain name of at least three parts and at most 63 characters"
            }
            Form::PathSegment => "a name without `/` or `%`, other than `.` and `..`",
            Form::LabelValue => {
                "letters, digits, `-`, `_` and `.`, up to 63 of them \
                 and with a letter or digit at each end"
            }
            Form::Key => "up to 63 letters, digits, `-`, `_` and `.`, after an optional `domain/`",
            Form::DataKey => "up to 253 letters, digits, `-`, `_` and `.`, not starting with `..`",
            Form::PortName => {
                "up to 15 lower-case letters, digits and single `-`, with at least one letter"
            }
        }
    }

    /// The finding for a name that breaks this format. `what` describes the name in the message.
    pub fn refusal(self, place: impl Placed, what: &str, name: impl Display) -> Finding {
        Code::NameInvalid
            .at(place, format!("{what} `{name}` is not valid in a cluster"))
            .help(format!("use {}", self.description()))
    }
}

/// The maximum length of a label value, and of one part of a DNS name.
pub const LABEL_LIMIT: usize = 63;

/// Whether all characters pass `is_edge`, except that those in `inner` may appear in the middle.
pub(in crate::model::kube) fn is_word(text: &str, is_edge: fn(char) -> bool, inner: &str) -> bool {
    text.starts_with(is_edge)
        && text.ends_with(is_edge)
        && text.chars().all(|c| is_edge(c) || inner.contains(c))
}

pub(in crate::model::kube) fn is_lower(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit()
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= LABEL_LIMIT && is_word(text, is_lower, "-")
}

/// Whether `text` is a DNS label that starts with a letter, as Service names and CRD plurals must.
pub fn is_dns_label_from_letter(text: &str) -> bool {
    is_dns_label(text) && text.starts_with(char::is_alphabetic)
}

pub fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|part| is_word(part, is_lower, "-"))
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty()
        || (text.len() <= LABEL_LIMIT && is_word(text, |c| c.is_ascii_alphanumeric(), "-_."))
}

/// Whether `text` is a valid key for a label or an annotation.
pub fn is_key(text: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && is_label_value(name);
    match text.split_once('/') {
        Some((prefix, name)) => is_subdomain(prefix) && is_name(name),
        None => is_name(text),
    }
}

fn is_data_key(text: &str) -> bool {
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain && text.len() <= 253 && !matches!(text, "" | ".") && !text.starts_with("..")
}

fn is_port_name(text: &str) -> bool {
    text.len() <= 15
        && is_dns_label(text)
        && text.contains(char::is_alphabetic)
        && !text.contains("--")
}

/// Whether a namespace is neither empty nor `system`, the placeholder that kustomize bases use.
pub fn is_real_namespace(name: &str) -> bool {
    !matches!(name, "" | "system")
}
