//! Loads and saves bundles and catalogs, and reads OperatorHub repositories.

pub mod bundle;
pub mod catalog;
pub mod operatorhub;
