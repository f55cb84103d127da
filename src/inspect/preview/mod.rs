//! `bundle preview`: a bundle's listing, and what it asks of a cluster, as one HTML page.
//!
//! Each part is gathered as plain text. Only `html` and `markdown` make markup of it.

mod icon;
mod install;
mod kinds;
mod lacks;
mod listing;
mod markdown;
mod permissions;
mod webhooks;
