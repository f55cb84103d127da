//! Publishes a bundle: as an image, in a catalog, and on OperatorHub.

pub mod catalog;
pub mod destination;
mod keys;
pub mod push;
pub mod submit;
