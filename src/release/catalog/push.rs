//! `catalog push`: validates a catalog, and publishes it as an image.

use std::error::Error;
use std::path::Path;

use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::Blob;
use crate::model::kube::{ImageName, not_an_image};
use crate::oci::image::base::{Base, unusable};
use crate::oci::image::catalog::{FOLDER, LABEL, TEMPORARY_FOLDER, on_base, on_scratch};
use crate::oci::image::layer::{LayerBuilder, PackedLayer};
use crate::oci::registry::{self, Transport};
use crate::release::destination::Destination;
use crate::release::leaks;
use crate::store::catalog::public::{self, PublicFile};
use crate::text::source::{Pos, Sources};
use crate::{check, disk};

/// The base image that the catalog's files are added to.
#[derive(Clone, Copy, Debug)]
pub enum BaseChoice<'a> {
    Scratch,
    Image(&'a str),
}

/// Publishes the catalog. Returns `repository@digest`, or only the digest for an unnamed image.
pub fn push(
    catalog: &Path,
    to: &Destination,
    base: BaseChoice,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    to.check_name()?;
    if let Destination::Layout { folder, .. } = to
        && disk::lies_within(folder, catalog)
    {
        return Err(layout_in_catalog(folder).into());
    }

    let mut files = pack_valid(catalog, report)?;
    match base {
        BaseChoice::Scratch => {
            let layer = files.finish().map_err(cannot_pack)?;
            let image = on_scratch(layer).map_err(cannot_pack)?;
            Ok(to.publish(&image, transport)?)
        }
        BaseChoice::Image(name) => {
            // OLM may run opm as any user, and not every base image has a writable temp folder.
            files
                .add_shared_folder(TEMPORARY_FOLDER)
                .map_err(cannot_pack)?;
            let layer = files.finish().map_err(cannot_pack)?;
            publish_on(name, layer, to, transport, report)
        }
    }
}

fn pack_valid(catalog: &Path, report: &mut Report) -> Outcome<LayerBuilder> {
    // Hold the lock so that no other run edits the catalog between validation and packing.
    let _lock = disk::lock_target(catalog);
    let files = public::list(catalog, report)?;
    check::catalog::validate(catalog, report)?;

    leaks::deny_key_in_csv(report);
    let mut layer = LayerBuilder::new();
    for file in files {
        let content = read_checked(&file, report)?;
        let path = format!("{FOLDER}/{}", file.name);
        layer.add_file(&path, &content).map_err(cannot_pack)?;
    }
    report.check_allow_flags();
    report.stop_on_errors()?;
    Ok(layer)
}

/// Reads a catalog file and reports leaked secrets. `file.read` scans the raw bytes for private
/// keys, but credentials and some keys are visible only once the bundle blobs are decoded.
fn read_checked(file: &PublicFile, report: &mut Report) -> Result<Vec<u8>, Finding> {
    let mark = report.mark();
    let content = file.read(report)?;
    let has_key = report.mark() > mark;

    let mut sources = Sources::default();
    let blobs = file.blobs(&content, &mut sources);
    let releases = blobs.iter().filter_map(|blob| Blob::of(blob).as_release());
    for mut finding in releases.flat_map(check::catalog::leaks::check) {
        if finding.code == Code::Credential || !has_key {
            let place = sources.place(finding.pos);
            finding.pos = place.map_or(Pos::NONE, |place| report.sources.keep(&place));
            report.add(finding);
        }
    }
    Ok(content)
}

fn publish_on(
    name: &str,
    layer: PackedLayer,
    to: &Destination,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    let parsed = ImageName::parse(name).ok_or_else(|| not_an_image(name))?;
    let base = read_base(name, transport)?;
    let mut image = on_base(layer, &base).map_err(cannot_pack)?;

    match to {
        Destination::Registry { image: target } => {
            registry::base::copy_layers(&base, name, target, transport)?;
        }
        Destination::Layout { .. } => {
            let layers = registry::base::pull_blobs(name, &base.layers(), transport)?;
            image.blobs.extend(layers);
        }
    }
    let published = to.publish(&image, transport)?;
    report
        .remarks
        .push(format!("Base: {}@{}", parsed.repository, base.digest));
    Ok(published)
}

fn read_base(name: &str, transport: Transport) -> Result<Base, Finding> {
    let base = registry::base::read(name, transport)?;
    if base.has_label(LABEL) {
        let why = "it holds a catalog already, whose files would mix with the new ones";
        return Err(unusable(name, why));
    }
    Ok(base)
}

fn cannot_pack(error: impl Into<Box<dyn Error>>) -> Finding {
    disk::cannot_write(Path::new("the image"), error.into())
}

fn layout_in_catalog(folder: &Path) -> Finding {
    let cause = format!(
        "`{}` is in the catalog's folder, where opm would read the image as entries",
        folder.display()
    );
    Code::Usage
        .at(Pos::NONE, cause)
        .help("name a folder outside the catalog in `--oci-layout`")
}
