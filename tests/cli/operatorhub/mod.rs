//! `bundle submit`, and the checks of OperatorHub's pipeline.

mod bundle_checks;
mod repository_checks;
pub mod submit;
