//! Turns Kubernetes manifests into an Operator Lifecycle Manager bundle.

mod bundle;
mod catalog;
mod check;
#[doc(hidden)]
pub mod cli;
mod config;
mod csv;
mod diff;
mod disk;
mod finding;
mod generate;
mod image;
mod kustomize;
mod loss;
mod manifest;
mod markers;
mod mermaid;
mod olm;
mod project;
mod publish;
mod registry;
mod render;
mod resolve;
mod source;
mod template;
mod validate;
mod wiring;
mod yaml;
