//! `bundle submit`, and the checks of the hubs' pipelines.

mod bundle_checks;
pub mod certified;
mod every_hub;
pub mod operatorhub_io;
mod repository_checks;
mod several_hubs;
pub mod submit;
