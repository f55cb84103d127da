//! Reads a project's `PROJECT`, `bundlesmith.yaml`, `Chart.yaml`, Go markers and base CSV, and
//! runs its kustomize or helm.

pub mod base;
pub mod chart;
pub mod config;
mod display_name;
pub mod image_lock;
pub mod markers;
pub mod render;
pub mod scaffold;
