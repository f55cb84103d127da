//! Evaluates a CEL rule on a value, with the API server's functions and our own limits on work.

mod engine;
mod guard;
mod library;
mod meter;
mod syntax;
mod values;
mod zones;

pub use engine::{Engine, OldSelf, Verdict};
pub use values::{SelfValue, escaped};
