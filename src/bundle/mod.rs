//! A bundle in memory, and its files on disk.

pub mod compare;
pub mod layout;
pub mod metadata;
pub mod write;

use std::collections::BTreeMap;

use crate::csv::Csv;
use crate::manifest::Object;

/// File contents by path within the bundle, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Debug)]
pub struct Bundle {
    pub csv: Csv,
    /// Everything in `manifests/` but the CSV.
    pub manifests: Vec<Object>,
    pub files: Files,
}
