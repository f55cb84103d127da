//! The read-only commands, which describe manifests, bundles and catalogs and change no files.

pub mod diff;
pub mod images;
pub mod preview;
pub mod render;
pub mod upgrade_graph;
pub mod upgrade_path;
pub mod wiring;
