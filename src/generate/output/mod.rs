//! Writes, prints or compares a generated bundle, and deals with the files already on disk.

pub mod compare;
pub mod destination;
pub mod locks;
pub mod overwrite;
pub mod plan;
pub mod stale;
pub mod stream;
