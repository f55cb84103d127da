//! The formats of file paths and disk identifiers in a pod's volumes.

use crate::model::kube::constraints::Syntax;
use crate::model::kube::syntax::names::Form;

pub const ABSOLUTE_PATH: Syntax = Syntax {
    allows: |path| path.starts_with('/'),
    description: "a path that starts with `/`",
};

pub const NO_DOT_DOT_PATH: Syntax = Syntax {
    allows: |path| !has_dot_dot(path),
    description: "a path without `..`",
};

pub const DESCENDING_PATH: Syntax = Syntax {
    allows: descends,
    description: "a relative path without `..`",
};

/// A relative path inside a volume. It may not start with `..`, a prefix that the kubelet reserves.
pub const FILE_PATH: Syntax = Syntax {
    allows: |path| descends(path) && !path.starts_with(".."),
    ..DESCENDING_PATH
};

fn has_dot_dot(path: &str) -> bool {
    path.split('/').any(|part| part == "..")
}

fn descends(path: &str) -> bool {
    !path.starts_with('/') && !has_dot_dot(path)
}

pub const SLASHLESS: Syntax = Syntax {
    allows: |text| !text.contains('/'),
    description: "a name without `/`",
};

pub const CSI_DRIVER: Syntax = Syntax {
    allows: |text| Form::ShortSubdomain.allows(&text.to_lowercase()),
    description: "letters, digits, `-` and `.`, up to 63 of them",
};

pub const AZURE_DISK: Syntax = Syntax {
    allows: |text| text.starts_with("/subscriptions/"),
    description: "the disk's ID, which starts with `/subscriptions/`",
};

pub const AZURE_BLOB: Syntax = Syntax {
    allows: |text| text.starts_with("https://"),
    description: "the blob's address, which starts with `https://`, or `kind: Managed`",
};

pub const HOSTS_AND_PORTS: Syntax = Syntax {
    allows: |text| text.split(',').all(is_host_and_port),
    description: "`host:port`, or several joined by commas",
};

fn is_host_and_port(text: &str) -> bool {
    let Some((host, port)) = text.rsplit_once(':') else {
        return false;
    };
    let is_plain = |text: &str| !text.contains(['[', ']']);
    match host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(address) => is_plain(address) && is_plain(port),
        None => is_plain(text) && !host.contains(':'),
    }
}

pub const ISCSI_NAME: Syntax = Syntax {
    allows: is_iscsi_name,
    description: "a name such as `iqn.2026-01.com.example:disk`, or one of `eui.` or `naa.`",
};

fn is_iscsi_name(text: &str) -> bool {
    let has_id = |length| {
        let id = text.get(4..).unwrap_or_default();
        id.len() == length && id.chars().all(|c| c.is_ascii_alphanumeric())
    };
    match text.get(..3) {
        Some("eui") => has_id(16),
        Some("naa") => has_id(32),
        Some("iqn") => text.strip_prefix("iqn.").is_some_and(is_qualified),
        _ => false,
    }
}

/// Validates the part of an iSCSI name after `iqn.`, which has the form `YYYY-MM.domain:name`.
fn is_qualified(text: &str) -> bool {
    let Some((authority, name)) = text.split_once(':') else {
        return false;
    };
    let Some((date, domain)) = authority.split_once('.') else {
        return false;
    };
    let is_in_domain = |c: char| c.is_ascii_alphanumeric() || "-.".contains(c);
    let is_in_name = |c: char| !c.is_ascii_whitespace() && !",;*&$|".contains(c);
    date.replace(|c: char| c.is_ascii_digit(), "0") == "0000-00"
        && !domain.is_empty()
        && domain.chars().all(is_in_domain)
        && !name.is_empty()
        && name.chars().all(is_in_name)
}
