//! File-based catalogs: the packages, channels and releases from which OLM picks an upgrade.
//!
//! A catalog is a stream of blobs, each with a schema. A package has one declaration, a release
//! for each of its bundles, and channels, whose entries say which release upgrades from which.

mod blob;
mod bundle_blob;
mod channel;
pub mod decode;
mod deprecation;
pub mod edit;
pub mod editable;
mod embedded;
mod form;
mod graph;
pub mod identity;
pub mod merge;
pub mod outline;
mod package;
pub mod print;
mod rank;
pub mod render;
pub mod rewire;
pub mod select;
pub mod successor;
pub mod template;
mod typed;

use crate::text::source::Quoting;
pub use blob::{Blob, BlobId, OPM_INDENT, Schema};
pub use bundle_blob::BundleBlob;
pub use channel::{Channel, Edge, Entry};
pub use deprecation::{Deprecations, Subject};
pub use embedded::{EmbeddedCsv, in_form};
pub use form::ReleaseForm;
pub use graph::Graph;
pub use package::{Declaration, Package, Packages, group_by_package};
pub use rank::{Ranks, version_in_name};

/// Every blob and template has a `schema`, so a document without one is a stray.
pub const QUOTING: Quoting = Quoting::With("schema");
