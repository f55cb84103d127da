//! Bundle images and registries. `tests/real` has the tests against a real registry.

mod logins;
mod proxies;
#[cfg(unix)]
mod push;
mod reasons;
pub mod replies;
mod retries;
