//! `generate bundle`, from the files it reads to the files it writes.

mod adjust;
mod adopt;
mod build;
mod decorate;
mod input;
mod job;
mod overwrite;
mod recipe;
mod stale;

pub use adjust::adjust;
pub use build::{build, stamp, time_text};
pub use input::Input;
pub use job::{Action, Done, Job, pinned};
pub use recipe::Recipe;
