//! A kustomization, and a replay of its steps on trees that keep their source positions.
//!
//! The replay never produces output. It only explains where a value in kustomize's own output was
//! written, and `compare.rs` checks each answer against that output.

mod compare;
mod edit;
mod field_path;
mod file;
mod generator;
mod patch;
mod replacement;
mod resource;
mod step;

pub use compare::Replayed;
pub use file::{Kustomization, PatchEntry, Replacement, Selection, Transformer};
pub use generator::{Generator, split_pair};
pub use resource::{Resource, objects_in};
pub use step::Step;
