//! Images and registries. This is the only layer on the network.

pub mod image;
pub mod registry;
