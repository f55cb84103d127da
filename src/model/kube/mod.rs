//! Kubernetes objects: reading them from trees, their canonical form, and the collection of a run.

pub mod admission;
mod canonical;
pub mod certificate;
mod collection;
pub mod constraints;
pub mod container;
pub mod crd;
mod crd_spec;
pub mod deployment;
pub mod edit;
pub mod fields;
mod image_name;
pub mod immutable;
mod kind;
pub mod meta;
pub mod misfit;
pub mod names;
mod object;
pub mod pod;
pub mod quantity;
pub mod rbac;
mod read;
pub mod schema;
pub mod secret;
pub mod selector;
pub mod selector_text;
pub mod service;
pub mod slot;
pub mod version;
pub mod version_rank;
pub mod volume;

pub use collection::Collection;
pub use image_name::{ImageName, is_image, not_an_image};
pub use kind::Kind;
pub use object::{Object, ObjectId, ObjectView, list_of};
pub use read::{Origin, read, read_tree, syntax_finding};
