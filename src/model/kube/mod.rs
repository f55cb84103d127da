//! Kubernetes objects: parsing, normalizing, patching, and typed views of each kind.

mod collection;
pub mod constraints;
pub mod crd;
pub mod edit;
pub mod fields;
pub mod groups;
mod kind;
pub mod meta;
pub mod monitor;
pub mod network;
mod object;
pub mod patch;
pub mod rbac;
mod read;
pub mod removed;
pub mod secret;
pub mod selector;
pub mod syntax;
pub mod version;
pub mod workload;

pub use collection::Collection;
pub use kind::Kind;
pub use object::{Object, ObjectId, ObjectView, list_of};
pub use read::{Origin, read, read_again, read_tree, syntax_finding};
pub use syntax::image_name::{ImageName, is_digest, is_image, is_image_to_opm, not_an_image};
