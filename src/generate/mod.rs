//! Implements `generate bundle`, from reading the manifests to writing the bundle's files.

mod adjust;
pub mod assemble;
pub mod audit;
mod build;
pub mod fix;
mod input;
mod input_facts;
mod job;
pub mod kustomize;
mod loaded;
pub mod output;
mod patch;
pub mod pin;
pub mod previous;
mod recipe;
mod renames;
mod replace;
pub mod resolve;
mod task;
mod trace;
pub mod variants;

pub use adjust::adjust;
pub use build::{build, stamp, time_text};
pub use input::{Input, empty_input};
pub use job::{Action, Built, BundleSpec, BundleSummary, Job, JobSummary, source_date_epoch};
pub use loaded::LoadedInput;
pub use patch::Patcher;
pub use recipe::{Recipe, parse_version};
pub use task::Task;
pub use trace::trace_findings;
