//! Descriptions of CRDs from the `+operator-sdk:csv:customresourcedefinitions` markers in Go source.

mod build_tags;
mod descriptors;
pub mod go;
pub mod marker;
mod owned;
mod packages;
mod plural;
mod wrapping;

pub use owned::owned;
pub use packages::Packages;
