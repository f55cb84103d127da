//! What a CSV says for a catalog's visitors.

use crate::model::view::{Text, views};
use crate::text::yaml::{Node, map};

/// The images that consoles show.
pub const ICON_TYPES: [&str; 4] = ["image/gif", "image/jpeg", "image/png", "image/svg+xml"];

/// The capability levels, lowest first.
pub const CAPABILITIES: [&str; 5] = [
    "Basic Install",
    "Seamless Upgrades",
    "Full Lifecycle",
    "Deep Insights",
    "Auto Pilot",
];

/// From the built-in base, from operator-sdk's scaffolds, and from `helm create`.
const PLACEHOLDERS: [&str; 4] = [
    "Provider Name",
    "Maintainer Name",
    "your@email.com",
    "A Helm chart for Kubernetes",
];

views! {
    Icon in "olm.Icon" {
        data: Text = "base64data";
        media_type: Text = "mediatype";
    }

    /// A link, or the provider.
    Link in "olm.AppLink" {
        name: Text = "name";
        url: Text = "url";
    }

    Maintainer in "olm.Maintainer" {
        name: Text = "name";
        email: Text = "email";
    }
}

/// The entry of a link, or of the provider.
pub fn new_link(name: &str, url: Option<&str>) -> Node {
    map! { "name": name, "url": url }
}

/// Whether a scaffold wrote this text.
pub fn is_placeholder(text: &str) -> bool {
    // There is no top-level domain `domain`.
    let host = text.strip_prefix("https://").unwrap_or_default();
    let is_made_up = host.ends_with(".domain") && !host.contains('/');
    let is_to_do = text.ends_with(" description. TODO.") && !text.contains('\n');
    is_made_up || is_to_do || PLACEHOLDERS.contains(&text)
}

/// Whether operator-sdk takes it as the address of a link.
pub fn is_whole_url(text: &str) -> bool {
    text.starts_with('/') || url::Url::parse(text).is_ok()
}
