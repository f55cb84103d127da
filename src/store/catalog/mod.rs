//! Catalogs in folders.

mod file;
pub mod folder;
mod format;
mod indexignore;
mod walk;
