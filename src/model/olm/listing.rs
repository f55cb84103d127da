//! What a CSV says for a catalog's visitors.

use crate::model::view::{Text, views};
use crate::text::yaml::{Node, map};

/// The images that consoles show.
pub const ICON_TYPES: [&str; 4] = ["image/gif", "image/jpeg", "image/png", "image/svg+xml"];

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
