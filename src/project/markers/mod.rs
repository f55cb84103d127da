//! Builds the CSV's owned CRDs from `+operator-sdk:csv:customresourcedefinitions` markers in Go.

mod descriptors;
mod entry;
mod fields;
pub mod go;
mod kubebuilder;
pub mod marker;
mod owned;
mod plural;
mod scan;
mod values;
mod wrapping;

pub use go::Packages;
pub use owned::owned_crds;
