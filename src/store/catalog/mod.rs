//! Catalogs in folders.

pub mod file;
pub mod files;
pub mod indexignore;
pub mod walk;
