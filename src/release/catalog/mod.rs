//! Edits to a catalog.

pub mod add;
mod editing;
pub mod push;
mod stranding;
pub mod template;
