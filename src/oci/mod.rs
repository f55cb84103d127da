//! OCI images and container registries. This is the only layer that uses the network.

pub mod image;
pub mod registry;
