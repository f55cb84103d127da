//! Edits to a catalog.

pub mod add;
pub mod deprecate;
mod editing;
mod entries;
mod images;
pub mod promote;
pub mod push;
mod stranding;
pub mod template;
