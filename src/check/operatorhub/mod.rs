//! What OperatorHub asks of a bundle, of its listing, and of the repository that it goes into.

pub mod bundle;
pub mod listing;
pub mod placeholders;
pub mod repository;
