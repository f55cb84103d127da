//! Edits to a catalog.

pub mod add;
mod editing;
mod entries;
mod images;
pub mod push;
mod stranding;
pub mod template;
