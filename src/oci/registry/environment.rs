//! Reads the env vars that say where the settings of container tools are.

use std::env::{home_dir, var_os};
use std::path::PathBuf;

/// The path in an env var. An empty variable counts as unset.
pub fn path_from_env(variable: &str) -> Option<PathBuf> {
    let value = var_os(variable)?;
    (!value.is_empty()).then(|| PathBuf::from(value))
}

pub fn in_home(name: &str) -> Option<PathBuf> {
    home_dir().map(|home| home.join(name))
}
