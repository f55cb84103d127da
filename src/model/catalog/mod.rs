//! File-based catalogs: the packages, channels and releases from which OLM picks an upgrade.
//!
//! A catalog is a stream of documents called blobs. A package has one `olm.package` blob (its
//! declaration), a bundle blob for each release, and channel blobs that hold the upgrade edges.

mod blob;
pub mod bridge;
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
pub use rank::{Rank, Ranks, version_in_name};

/// Findings quote only documents with a `schema` key. Any other is no catalog, and may be secret.
pub const QUOTING: Quoting = Quoting::With("schema");
