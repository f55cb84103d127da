//! Deployments, their pod templates, and the parts of a pod.

pub mod container;
pub mod deployment;
pub mod pod;
pub mod resources;
pub mod scheduling;
pub mod security;
pub mod setting;
pub mod volume;
