//! Catalogs in folders.

mod file;
pub mod folder;
mod format;
mod indexignore;
pub mod public;
mod walk;
