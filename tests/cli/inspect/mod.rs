//! The commands that only read a bundle or its input.

mod diff;
mod diff_cluster;
mod diff_olm_v1;
mod diff_schemas;
mod preview;
mod render;
mod tolerance;
mod wiring;
