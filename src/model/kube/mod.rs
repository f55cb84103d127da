//! Kubernetes objects: reading them from trees, their canonical form, and the collection of a run.

mod canonical;
mod collection;
pub mod crd;
pub mod fields;
mod image_name;
mod kind;
pub mod names;
mod object;
pub mod pod;
pub mod quantity;
mod read;
pub mod selector;

pub use collection::Collection;
pub use image_name::{ImageName, is_image};
pub use kind::Kind;
pub use object::{Object, ObjectId};
pub use read::{Origin, read, read_tree, syntax_finding};
