//! The string formats that Kubernetes defines: names, quantities, addresses and image references.

pub mod address;
pub mod image_name;
pub mod names;
pub mod quantity;
