//! Bundles to and from registries.

mod open;
mod pin;
mod push;

pub use open::{open, open_valid};
pub use pin::pin;
pub use push::{Destination, push};
