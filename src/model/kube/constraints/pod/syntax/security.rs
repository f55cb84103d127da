//! The formats of AppArmor profile names, sysctl names and Windows user names.

use crate::model::kube::constraints::Syntax;
use crate::model::kube::syntax::names::{Form, is_lower, is_word};

pub const APP_ARMOR_PROFILE: Syntax = Syntax {
    allows: |text| (1..4096).contains(&text.len()) && text.trim() == text,
    description: "a profile's name, with no space around it",
};

pub const SYSCTL: Syntax = Syntax {
    allows: |name| {
        let mut parts = name.split(['.', '/']);
        name.len() <= 253 && parts.all(|part| is_word(part, is_lower, "-_"))
    },
    description: "lower-case words joined by `.` or `/`, such as `net.core.somaxconn`",
};

pub const SYSCTL_BESIDE_HOST_NETWORK: Syntax = Syntax {
    allows: |name| !dotted(name).starts_with("net."),
    description: "the pod's own network, or set this on the node",
};

pub const SYSCTL_BESIDE_HOST_IPC: Syntax = Syntax {
    allows: |name| !is_ipc_setting(&dotted(name)),
    description: "the pod's own IPC namespace, or set this on the node",
};

fn is_ipc_setting(name: &str) -> bool {
    match name.strip_prefix("kernel.") {
        Some("sem" | "msg" | "msgmax" | "msgmnb" | "msgmni") => true,
        Some("shm" | "shmall" | "shmmax" | "shmmni" | "shm_rmid_forced") => true,
        _ => name.starts_with("fs.mqueue."),
    }
}

/// Converts a sysctl name to dotted form. Whichever of `.` and `/` comes first is its separator.
fn dotted(name: &str) -> String {
    match name.matches(['.', '/']).next() {
        Some("/") => name.replace('.', "_").replace('/', "."),
        _ => name.to_owned(),
    }
}

pub const WINDOWS_USER: Syntax = Syntax {
    allows: is_windows_user,
    description: "a Windows account, as `USER` or `DOMAIN\\USER`",
};

fn is_windows_user(text: &str) -> bool {
    let (domain, user) = text.split_once('\\').unwrap_or(("", text));
    !text.contains(|c: char| c.is_ascii_control())
        && (user == text || is_windows_domain(domain))
        && user.len() <= 104
        && !user.trim_matches(['.', ' ']).is_empty()
        && !user.contains(|c| r#""/\:;|=,+*?<>@[]"#.contains(c))
}

fn is_windows_domain(text: &str) -> bool {
    let is_net_bios = (1..=15).contains(&text.chars().count())
        && !text.starts_with('.')
        && !text.contains(|c| r#"/:*?"<>|"#.contains(c));
    let is_label = |label: &str| Form::DnsLabel.allows(&label.to_ascii_lowercase());
    is_net_bios || (text.len() < 256 && text.split('.').all(is_label))
}
