//! Bundle images and registries. `tests/real` has the tests against a real registry.

mod logins;
#[cfg(unix)]
mod push;
pub mod replies;
