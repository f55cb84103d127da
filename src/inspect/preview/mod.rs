//! `bundle preview`: shows a bundle's listing, permissions and webhooks as one HTML page.
//!
//! The submodules collect each section as plain text. Only `html` and `markdown` produce HTML.

mod html;
mod icon;
mod install;
mod kinds;
mod lacks;
mod listing;
pub mod markdown;
mod permissions;
mod webhooks;

use serde::Serialize;

use crate::model::olm::bundle::Bundle;
pub use html::is_page;
use lacks::Lacks;

#[derive(Serialize)]
struct Page<'a> {
    listing: listing::Listing<'a>,
    kinds: Vec<kinds::OwnedKind<'a>>,
    lacks: Lacks,
    install: install::Install<'a>,
    permissions: permissions::Permissions<'a>,
    servers: Vec<webhooks::Server<'a>>,
}

pub fn page(bundle: &Bundle) -> String {
    let csv = bundle.csv();
    let mut lacks = Lacks::default();
    html::render(&Page {
        listing: listing::of(bundle, &mut lacks),
        kinds: kinds::of(csv, &mut lacks),
        lacks,
        install: install::of(bundle),
        permissions: permissions::of(bundle),
        servers: webhooks::of(csv),
    })
}
