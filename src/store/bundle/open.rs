//! Opens a bundle from a folder or from an image in a registry.

use std::path::Path;

use super::folder;
use super::load::{self, Purpose};
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::{ImageName, is_image};
use crate::model::olm::bundle::{Bundle, Files};
use crate::oci::image::{self, Layer};
use crate::oci::registry::{self, Transport};
use crate::text::source::Pos;

/// Opens `bundle` as a folder, or pulls it if it is an image name and no such path exists.
pub fn open(
    bundle: &Path,
    purpose: Purpose,
    transport: Transport,
    report: &mut Report,
) -> Outcome<Bundle> {
    if let Some(name) = image_named_by(bundle) {
        let files = unpack(name, &registry::layers(name, transport)?)?;
        return load::parse(name, files, purpose, report);
    }

    if !disk::is_folder(bundle) {
        let finding = folder::no_such_bundle(bundle);
        let fix = format!(
            "{}, or an image such as `example.com/widget-bundle:1.2.3`",
            finding.fix.sentence
        );
        return Err(finding.help(fix).into());
    }
    open_folder(bundle, purpose, report)
}

/// Pulls what `name` stands for in its own registry, as a mirror's tag may be out of date. Returns
/// the bundle, and its image's name with the digest.
pub fn pull_current(
    name: &str,
    purpose: Purpose,
    transport: Transport,
    report: &mut Report,
) -> Outcome<(Bundle, String)> {
    let digest = registry::digests(&[name], transport).remove(0)?;
    let pinned = ImageName::split(name).with_digest(&digest);
    let files = unpack(name, &registry::layers(&pinned, transport)?)?;
    Ok((load::parse(name, files, purpose, report)?, pinned))
}

pub fn open_folder(bundle: &Path, purpose: Purpose, report: &mut Report) -> Outcome<Bundle> {
    let files = folder::read(bundle, purpose, report)?;
    let name = bundle.to_string_lossy();
    load::parse(name.trim_end_matches('/'), files, purpose, report)
}

/// The image that an argument names, unless a file or folder of that name exists.
pub fn image_named_by(argument: &Path) -> Option<&str> {
    let name = argument.to_str()?;
    (!disk::exists(argument) && is_clearly_an_image(name)).then_some(name)
}

/// Whether `name` is an image name with a `/` and a host, tag or digest. The test is strict so that
/// a mistyped folder name does not cause a request to a registry.
pub fn is_clearly_an_image(name: &str) -> bool {
    let Some((first, rest)) = name.split_once('/') else {
        return false;
    };
    let has_host = first.contains(['.', ':']);
    let has_tag_or_digest = rest.contains(':');
    is_image(name) && (has_host || has_tag_or_digest)
}

/// Unpacks a bundle's files from an image's `layers`. `name` is the image's name, for errors.
pub fn unpack(name: &str, layers: &[Layer]) -> Result<Files, Finding> {
    image::unpack(layers).map_err(|error| {
        let cause = format!("image `{name}` cannot be unpacked: {error}");
        Code::NotABundle
            .at(Pos::NONE, cause)
            .help("check that it is a bundle's image")
    })
}
