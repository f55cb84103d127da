//! A bundle from a folder or an image.

use std::path::Path;

use super::folder;
use super::load::{self, Purpose};
use crate::finding::{Outcome, Report, say};
use crate::model::olm::bundle::Bundle;
use crate::oci::image;
use crate::oci::registry::{self, Transport};
use crate::text::source::Pos;

/// A folder, or else an image. A bare word is never taken for an image, so a mistyped folder contacts nobody.
pub fn open(
    bundle: &Path,
    purpose: Purpose,
    transport: Transport,
    report: &mut Report,
) -> Outcome<Bundle> {
    let is_image = |name: &&str| {
        crate::model::kube::is_image(name)
            && name
                .split_once('/')
                .is_some_and(|(host, rest)| host.contains(['.', ':']) || rest.contains(':'))
    };
    match bundle
        .to_str()
        .filter(|_| !bundle.exists())
        .filter(is_image)
    {
        Some(name) => {
            let files = image::unpack(&registry::layers(name, transport)?)
                .map_err(|error| say::image_unreadable(Pos::NONE, name, error))?;
            load::parse(name, files, purpose, report)
        }
        None => {
            let files = folder::read(bundle, purpose, report)?;
            load::parse(
                bundle.to_string_lossy().trim_end_matches('/'),
                files,
                purpose,
                report,
            )
        }
    }
}
