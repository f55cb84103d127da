//! Catalogs in folders and images.

mod file;
pub mod folder;
mod format;
mod indexignore;
pub mod public;
pub mod root;
pub mod scan;
mod stream;
mod walk;
