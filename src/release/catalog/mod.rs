//! The commands that import, edit, render and push a file-based catalog.

pub mod add;
pub mod deprecate;
pub mod editing;
mod entries;
pub mod images;
pub mod import;
pub mod promote;
pub mod push;
pub mod remove;
mod stranding;
pub mod template;
