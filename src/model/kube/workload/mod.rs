//! Deployments, their pod templates, and the parts of a pod.

pub mod container;
pub mod deployment;
mod namespace_variable;
pub mod parameter;
pub mod pod;
pub mod resources;
pub mod rewrite;
pub mod scheduling;
pub mod security;
pub mod volume;
