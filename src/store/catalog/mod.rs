//! Catalogs in folders and images.

pub mod basic;
mod file;
pub mod folder;
mod format;
pub mod indexignore;
pub mod public;
mod removal;
pub mod root;
pub mod scan;
pub mod stream;
mod unreadable;
mod walk;
