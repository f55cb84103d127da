//! What a repository says: `PROJECT`, `bundlesmith.yaml`, Go markers and the base CSV.

pub mod base;
pub mod config;
mod display_name;
pub mod markers;
pub mod scaffold;
