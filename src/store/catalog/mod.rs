//! Catalogs in folders.

pub mod file;
pub mod folder;
pub mod indexignore;
pub mod walk;
