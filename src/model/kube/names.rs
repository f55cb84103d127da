//! Kubernetes' rules for names.

/// The longest label value, and the longest part of a domain name.
pub const LABEL_LIMIT: usize = 63;

pub(super) fn is_word(text: &str, is_edge: fn(char) -> bool, inner: &str) -> bool {
    text.starts_with(is_edge)
        && text.ends_with(is_edge)
        && text.chars().all(|c| is_edge(c) || inner.contains(c))
}

pub(super) fn is_lower(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit()
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= LABEL_LIMIT && is_word(text, is_lower, "-")
}

/// What a Service and the parts of a CRD's name need.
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

/// The key of a label or an annotation.
pub fn is_key(text: &str) -> bool {
    let (prefix, name) = text
        .split_once('/')
        .map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && is_label_value(name)
}

/// Kustomize bases leave the namespace out, or call it `system`.
pub fn is_real_namespace(name: &str) -> bool {
    !matches!(name, "" | "system")
}
