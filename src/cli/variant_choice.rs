//! Which variants a run of `generate bundle` or `release` builds, and which it leaves alone.

use std::path::PathBuf;

use super::settings::SettingFlags;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report, list, printable};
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

/// What `release` publishes without a flag: each variant that has `release` settings of its own,
/// and the shared settings unless they only hold what those variants have in common.
pub fn variants_to_release<'a>(
    settings: &'a Settings,
    report: &mut Report,
) -> Vec<Option<&'a str>> {
    let names = settings.variant_names().into_iter();
    let (own, others): (Vec<_>, Vec<_>) = names.partition(|name| settings.has_own_release(name));
    if !others.is_empty() {
        let others = printable(&list(others));
        let remark =
            format!("Not released, for want of `release` settings of their own: {others}.");
        report.remarks.push(remark);
    }

    let has_shared = own.is_empty() || has_own_destination(settings, &own);
    let shared = has_shared.then_some(None);
    shared
        .into_iter()
        .chain(own.into_iter().map(Some))
        .collect()
}

/// Whether `release --all-variants` would leave an image or a hub of the shared settings out.
pub fn needs_shared_too(settings: &Settings) -> bool {
    let names = settings.variant_names();
    let image_of = |name| settings.config(name).release.bundle_image;
    let shared = image_of(None);
    let is_inherited = shared.is_some() && names.iter().any(|it| image_of(Some(it)) == shared);
    !is_inherited && has_own_destination(settings, &names)
}

/// Whether the shared settings name an image, or a hub that none of the `variants` goes to.
fn has_own_destination(settings: &Settings, variants: &[&str]) -> bool {
    let shared = settings.config(None).release;
    let hubs_of = |name: &&str| settings.config(Some(name)).release.submit_to;
    let covered: Vec<_> = variants.iter().flat_map(hubs_of).collect();
    let is_covered = |hub: &PathBuf| covered.iter().any(|it| disk::is_same_path(it, hub));
    shared.bundle_image.is_some() || !shared.submit_to.iter().all(is_covered)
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
    }
    if chosen.contains(&None) && writes_files {
        variants::check_not_overwritten(&layout, &Destination::of(&config_of(None)))?;
    }
    Ok(other_folders)
}

pub fn unbuilt_variants_remark(settings: &Settings) -> String {
    let names = printable(&list(settings.variant_names()));
    format!("Only the shared settings are used. For {names}, pass `--variant` or `--all-variants`.")
}
