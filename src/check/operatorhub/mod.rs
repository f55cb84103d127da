//! OperatorHub's checks on a bundle, on its listing, and on the repository that it is submitted to.

pub mod bundle;
mod checks;
mod context;
mod hubs;
pub mod listing;
pub mod placeholders;
pub mod repository;

pub use checks::Check;
pub use context::Context;
