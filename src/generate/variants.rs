//! Checks that the variants in `bundlesmith.yaml` do not overwrite each other's output.

use super::output::destination::Destination;
use crate::finding::{Code, Finding};
use crate::project::config::Settings;
use crate::text::source::Pos;

/// The name and output paths of every variant, including variants that this run does not build.
pub type Layout<'a> = [(&'a str, Destination)];

/// Fails if two variants have the same output path, or one's output lies inside the other's folder.
pub fn check_no_overlap(layout: &Layout, settings: &Settings) -> Result<(), Finding> {
    for (index, (name, own)) in layout.iter().enumerate() {
        for (other_name, other) in &layout[..index] {
            let clash = own.shared_with(other).or_else(|| own.nested_in(other));
            let Some(clash) = clash.or_else(|| other.nested_in(own)) else {
                continue;
            };
            let cause = format!("the variants `{other_name}` and `{name}` {}", clash.what);
            return Err(Code::ConfigInvalid
                .at(settings.pos_of(name), cause)
                .other_at(settings.pos_of(other_name))
                .help(format!("give each its own `{}`", clash.key)));
        }
    }
    Ok(())
}

/// Fails if a run without `--variant`, which writes to `plain`, would overwrite a variant's output.
pub fn check_not_overwritten(layout: &Layout, plain: &Destination) -> Result<(), Finding> {
    for (name, destination) in layout {
        if let Some(clash) = plain.shared_with(destination) {
            let cause = format!(
                "the shared settings and the variant `{name}` {}",
                clash.what
            );
            let fix = format!(
                "pass `--variant {name}` or `--all-variants`, or give the variant its own `{}`",
                clash.key
            );
            return Err(Code::Usage.at(Pos::NONE, cause).help(fix));
        }
    }
    Ok(())
}
