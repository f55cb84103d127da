//! No run damages a user's files or exposes a secret, whatever goes wrong.

mod credentials;
#[cfg(target_os = "linux")]
mod harmless;
mod key_formats;
#[cfg(target_os = "linux")]
mod kills;
mod leaks;
#[cfg(target_os = "linux")]
mod robustness;
mod slips;
