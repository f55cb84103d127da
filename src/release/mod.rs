//! Publishes a bundle: as an image, and in a catalog.

pub mod catalog;
pub mod destination;
pub mod push;
