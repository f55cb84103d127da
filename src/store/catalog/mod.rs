//! Reads file-based catalogs from folders and images, and edits them in folders.

pub mod basic;
pub mod copy;
pub mod edited;
mod file;
pub mod folder;
mod format;
pub mod indexignore;
pub mod outlines;
pub mod public;
mod removal;
pub mod root;
pub mod scan;
pub mod stream;
mod unreadable;
mod walk;
