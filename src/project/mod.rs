//! What a repository says: `PROJECT`, `bundlesmith.yaml`, `Chart.yaml`, Go markers and the base CSV.

pub mod base;
pub mod chart;
pub mod config;
mod display_name;
pub mod image_lock;
pub mod markers;
pub mod scaffold;
