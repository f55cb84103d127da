//! The CSV fields that a catalog displays to users, such as the icon, links and maintainers.

use crate::model::view::{Text, views};
use crate::text::yaml::{Node, map};

/// The media types that consoles can display as an operator's icon.
pub const ICON_TYPES: [&str; 4] = ["image/gif", "image/jpeg", "image/png", "image/svg+xml"];

/// The valid values of the CSV's `capabilities` annotation, from the lowest level to the highest.
pub const CAPABILITIES: [&str; 5] = [
    "Basic Install",
    "Seamless Upgrades",
    "Full Lifecycle",
    "Deep Insights",
    "Auto Pilot",
];

/// Placeholder texts that our default base CSV, operator-sdk's scaffolds and `helm create` write.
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

    /// An item of the CSV's `spec.links`, or its `spec.provider`, which has the same fields.
    Link in "olm.AppLink" {
        name: Text = "name";
        url: Text = "url";
    }

    Maintainer in "olm.Maintainer" {
        name: Text = "name";
        email: Text = "email";
    }
}

/// Builds an item for the CSV's `spec.links`, or the value of its `spec.provider`.
pub fn new_link(name: &str, url: Option<&str>) -> Node {
    map! { "name": name, "url": url }
}

/// Whether `text` is a placeholder that a scaffolding tool wrote and the author has not replaced.
pub fn is_placeholder(text: &str) -> bool {
    // Scaffolds write links like `https://name.domain`, and `.domain` is no real top-level domain.
    let host = text.strip_prefix("https://").unwrap_or_default();
    let is_made_up = host.ends_with(".domain") && !host.contains('/');
    let is_to_do = text.ends_with(" description. TODO.") && !text.contains('\n');
    is_made_up || is_to_do || PLACEHOLDERS.contains(&text)
}

/// Whether operator-sdk accepts `text` as a link's URL: an absolute URL or an absolute path.
pub fn is_whole_url(text: &str) -> bool {
    text.starts_with('/') || url::Url::parse(text).is_ok()
}
