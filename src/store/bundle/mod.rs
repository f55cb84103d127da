//! Bundles in folders and images. `open` gets a bundle's files, and `load` parses them.

mod credentials;
pub mod folder;
pub mod load;
mod manifests;
mod metadata;
pub mod open;
pub mod strays;
mod text;
