//! Edits to a catalog.

pub mod add;
