//! Bundles in folders and images.

pub mod folder;
pub mod load;
pub mod open;
