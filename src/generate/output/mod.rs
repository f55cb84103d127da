//! Where a generated bundle goes, and what that means for the files that are on disk.

pub mod compare;
pub mod destination;
pub mod locks;
pub mod overwrite;
pub mod plan;
pub mod stale;
pub mod stream;
