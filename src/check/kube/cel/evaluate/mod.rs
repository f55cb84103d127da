//! Evaluates a CEL rule on a value, with the functions and the limits of the API server.

mod engine;
mod guard;
mod library;
mod meter;
mod syntax;
mod values;
mod zones;

pub use engine::{Engine, OldSelf, Verdict};
pub use values::{SelfValue, escaped};
