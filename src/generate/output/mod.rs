//! What a run means for the files that are on disk.

pub mod compare;
pub mod overwrite;
pub mod stale;
