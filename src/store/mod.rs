//! Loads and saves bundles and catalogs.

pub mod bundle;
pub mod catalog;
pub mod operatorhub;
