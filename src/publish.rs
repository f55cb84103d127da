//! Bundles to and from registries.

use std::path::Path;

use crate::bundle::{Bundle, load};
use crate::csv::{Csv, pins};
use crate::finding::{Finding, Outcome, Report, say};
use crate::image;
use crate::manifest::names::{self, ImageName};
use crate::registry::{self, Transport};
use crate::source::Pos;
use crate::validate::Validation;

/// A folder, or else an image. A bare word is never taken for an image, so a mistyped folder contacts nobody.
pub fn open(bundle: &Path, transport: Transport, report: &mut Report) -> Outcome<Bundle> {
    let is_image = |name: &&str| {
        names::is_image(name)
            && name.split_once('/').is_some_and(|(host, rest)| host.contains(['.', ':']) || rest.contains(':'))
    };
    match bundle.to_str().filter(|_| !bundle.exists()).filter(is_image) {
        Some(name) => {
            let files = image::unpack(&registry::layers(name, transport)?)
                .map_err(|error| say::image_unreadable(Pos::NONE, name, error))?;
            load::parse(name, files, report)
        }
        None => load::folder(bundle, report),
    }
}

pub fn open_valid(bundle: &Path, transport: Transport, report: &mut Report) -> Outcome<Bundle> {
    let opened = open(bundle, transport, report)?;
    Validation::default().run(&opened, bundle, report).map(|()| opened)
}

/// Pushes the bundle's image, or with `layout` writes it there. Returns its digest, after its name if it has one.
pub fn push(
    bundle: &Path,
    name: Option<&str>,
    layout: Option<&Path>,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    let parts = name
        .map(|name| {
            ImageName::parse(name).filter(|it| it.digest.is_none()).ok_or_else(|| say::image_unnamed(Pos::NONE, name))
        })
        .transpose()?;
    let bundle = open_valid(bundle, transport, report)?;
    let image = image::pack(&bundle.files, &bundle.metadata.annotations)
        .map_err(|error| say::cannot_write(Pos::NONE, "the image", error))?;
    match (layout, name) {
        (Some(folder), _) => image::write_layout(folder, &image, parts.and_then(|it| it.tag).unwrap_or("latest"))?,
        (None, name) => registry::push(name.unwrap_or_default(), &image, transport)?,
    }
    Ok(parts.map(|it| format!("{}@", it.repository)).unwrap_or_default() + &image.manifest.digest)
}

/// `--use-image-digests`
pub fn pin(csv: &mut Csv, transport: Transport, report: &mut Report) -> Outcome<()> {
    report.stop_on_errors()?;
    let mut tagged = pins::images(csv);
    tagged.retain(|image, _| !image.contains('@'));
    let names: Vec<_> = tagged.keys().map(String::as_str).collect();
    let mut digests = pins::Digests::new();
    for ((image, pos), result) in
        tagged.iter().zip(if names.is_empty() { Vec::new() } else { registry::digests(&names, transport) })
    {
        match result {
            Ok(digest) => drop(digests.insert(image.clone(), digest)),
            Err(finding) => report.add(Finding { pos: *pos, ..finding }),
        }
    }
    report.stop_on_errors()?;
    pins::pin(csv, &digests);
    Ok(())
}
