//! The commands that describe manifests, bundles and catalogs without changing them.

pub mod catalog_list;
pub mod changed_fields;
pub mod diff;
pub mod images;
pub mod preview;
pub mod render;
pub mod upgrade_graph;
pub mod upgrade_path;
pub mod wiring;
