//! An OperatorHub repository: its config files, and the releases of one package in it.

pub mod bundle_outline;
pub mod chain;
pub mod ci;
pub mod form;
pub mod graph;
pub mod hub;
pub mod npm_range;
pub mod release_config;
pub mod repository_config;
