//! Publishes a bundle: as an image, in a catalog, and on OperatorHub.

pub mod catalog;
pub mod destination;
pub mod leaks;
pub mod operatorhub;
pub mod pipeline;
pub mod push;
