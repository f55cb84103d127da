//! Shows what an input or a bundle comes to, and changes nothing.

pub mod diff;
pub mod images;
pub mod preview;
pub mod render;
pub mod upgrade_graph;
pub mod upgrade_path;
pub mod wiring;
