//! Which variants a run of `generate bundle` builds, and which it leaves alone.

use std::path::PathBuf;

use super::settings::SettingFlags;
use crate::finding::{Code, Finding, Outcome, list, printable};
use crate::generate::output::destination::Destination;
use crate::generate::variants;
use crate::project::config::{Config, Settings};
use crate::text::source::Pos;

/// The variants to build. `None` stands for the shared settings alone.
pub fn chosen_variants<'a>(
    wants_all: bool,
    flags: &'a SettingFlags,
    settings: &'a Settings,
) -> Result<Vec<Option<&'a str>>, Finding> {
    if !wants_all {
        return Ok(vec![flags.variant.as_deref()]);
    }
    let names = settings.variant_names();
    if names.is_empty() {
        let cause = "`--all-variants` is given, but the settings have none";
        let fix = "add `variants` to `bundlesmith.yaml`, or remove the flag";
        return Err(Code::Usage.at(Pos::NONE, cause).help(fix));
    }
    Ok(names.into_iter().map(Some).collect())
}

/// Checks that no bundle would overwrite a variant's files, and returns the folders of the variants
/// that are not chosen. `config_of` gives a chosen variant's settings, with the flags applied.
pub fn check_layout(
    chosen: &[Option<&str>],
    settings: &Settings,
    config_of: impl Fn(Option<&str>) -> Config,
    writes_files: bool,
) -> Outcome<Vec<PathBuf>> {
    let mut layout = Vec::new();
    let mut other_folders = Vec::new();
    for name in settings.variant_names() {
        let config = if chosen.contains(&Some(name)) {
            config_of(Some(name))
        } else {
            let config = settings.without_flags(name);
            other_folders.push(config.bundle_dir());
            config
        };
        layout.push((name, Destination::of(&config)));
    }

    if chosen != [None] {
        variants::check_no_overlap(&layout, settings)?;
    } else if !layout.is_empty() && writes_files {
        variants::check_not_overwritten(&layout, &Destination::of(&config_of(None)))?;
    }
    Ok(other_folders)
}

pub fn unbuilt_variants_remark(settings: &Settings) -> String {
    let names = printable(&list(settings.variant_names()));
    format!("Only the shared settings are used. For {names}, pass `--variant` or `--all-variants`.")
}
