//! Validates the IP, CIDR, MAC, hostname, email and URI formats, as leniently as the API server.

use std::net::Ipv6Addr;

use super::{is_digits, is_hex};
use crate::model::kube::syntax::names::LABEL_LIMIT;

/// Returns 32 for an IPv4 address (leading zeros allowed), 128 for IPv6, or `None` for neither.
pub fn address_bits(text: &str) -> Option<u8> {
    let is_byte = |part: &str| is_digits(part) && part.parse::<u8>().is_ok();
    if text.split('.').count() == 4 && text.split('.').all(is_byte) {
        return Some(32);
    }
    text.parse::<Ipv6Addr>().ok().map(|_| 128)
}

pub fn is_cidr(text: &str) -> bool {
    let (address, prefix) = text.split_once('/').unwrap_or_default();
    let Some(bits) = address_bits(address) else {
        return false;
    };
    is_digits(prefix) && prefix.parse().is_ok_and(|length: u8| length <= bits)
}

pub fn is_mac(text: &str) -> bool {
    let is_grouped = |separator: char, width: usize| {
        let digits = text.split(separator).count() * width;
        matches!(digits, 12 | 16 | 40) && text.split(separator).all(|it| is_hex(it, width))
    };
    is_grouped(':', 2) || is_grouped('-', 2) || is_grouped('.', 4)
}

pub fn is_hostname(text: &str) -> bool {
    // The API server accepts symbols such as `$` and `+` in a hostname as if they were letters.
    let is_edge = |c: char| c.is_ascii_alphanumeric() || !c.is_ascii() || "$+<=>^`|~".contains(c);
    let is_label =
        |label: &str| label.starts_with(is_edge) && label.chars().all(|c| is_edge(c) || c == '-');
    if text.len() > 255 || text.split('.').any(|label| label.len() > LABEL_LIMIT) {
        return false;
    }

    let Some((front, top)) = text.rsplit_once('.') else {
        // A hostname without dots may have a dash only as its second character.
        return is_label(text) && text.chars().skip(2).all(is_edge);
    };
    let is_top = top.chars().count() > 1 && top.chars().all(char::is_alphabetic);
    is_top
        && front
            .split('.')
            .all(|it| is_label(it) && !it.ends_with('-'))
}

/// Whether the text is an email address. With a display name, quotes or a comment, any `@` will do.
pub fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.trim().split_once('@') else {
        return false;
    };
    let is_decorated = text.contains('"')
        || ["<>", "()", "[]", ":;"]
            .iter()
            .any(|pair| pair.chars().all(|c| text.contains(c)));
    let is_atom = |atom: &str| {
        !atom.is_empty() && !atom.contains(|c: char| c <= ' ' || "()<>[]:;@\\,".contains(c))
    };
    let mut atoms = local.split('.').chain(domain.trim_start().split('.'));
    is_decorated || atoms.all(is_atom)
}

/// Whether the text is an absolute URL or an absolute path, as `format: uri` requires.
pub fn is_uri(text: &str) -> bool {
    if text.contains(|c: char| c.is_ascii_control()) {
        return false;
    }
    let target = text.split('?').next().unwrap_or_default();
    if text == "*" || target.starts_with('/') {
        return has_whole_escapes(target);
    }

    let (scheme, rest) = target.split_once(':').unwrap_or_default();
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let authority = rest.strip_prefix("//").and_then(|it| it.split('/').next());
    let is_opaque = !rest.starts_with('/');
    is_scheme && (is_opaque || has_whole_escapes(rest)) && authority.is_none_or(is_authority)
}

fn is_authority(text: &str) -> bool {
    let host = text.rsplit('@').next().unwrap_or_default();
    let after_address = host.rsplit(']').next().unwrap_or_default();
    let (_, port) = after_address.rsplit_once(':').unwrap_or_default();
    let is_closed = !host.starts_with('[') || host.contains(']');
    // In a host, percent-encoding is allowed only for `%` itself and for non-ASCII bytes.
    let is_ascii = |escape: &str| escape < "8" && !escape.starts_with("25");
    if host.split('%').skip(1).any(is_ascii) {
        return false;
    }
    is_closed && (port.is_empty() || is_digits(port)) && !text.contains(|c| " #\\^`{|}".contains(c))
}

/// Whether two hex digits follow each `%`, as URL encoding requires.
pub fn has_whole_escapes(text: &str) -> bool {
    let mut escapes = text.split('%').skip(1);
    escapes.all(|rest| rest.get(..2).is_some_and(|digits| is_hex(digits, 2)))
}
