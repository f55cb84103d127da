//! Edits to a catalog.

pub mod add;
pub mod push;
pub mod template;
