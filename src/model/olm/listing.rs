//! What a CSV says for a catalog's visitors.

use crate::model::view::{Text, views};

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
