//! `catalog push`: validates a catalog, and publishes it as an image.

use std::error::Error;
use std::path::Path;

use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::Blob;
use crate::model::known_versions::OPM_IMAGE;
use crate::model::kube::{ImageName, not_an_image};
use crate::oci::image::Image;
use crate::oci::image::base::{Base, unusable};
use crate::oci::image::catalog::{FOLDER, LABEL, TEMPORARY_FOLDER, on_base, on_scratch};
use crate::oci::image::layer::{LayerBuilder, PackedLayer};
use crate::oci::image::layout::check_layout;
use crate::oci::registry::{self, Mirrors, Transport};
use crate::release::destination::Destination;
use crate::release::leaks;
use crate::store::catalog::public::{self, PublicFile};
use crate::store::catalog::root::Root;
use crate::text::source::{Pos, Sources};
use crate::{check, disk};

/// The base image that the catalog's files are added to.
#[derive(Clone, Debug, PartialEq)]
pub enum BaseChoice {
    Scratch,
    Image(String),
}

impl BaseChoice {
    pub fn named(name: &str) -> BaseChoice {
        match name {
            "scratch" => BaseChoice::Scratch,
            _ => BaseChoice::Image(name.to_owned()),
        }
    }
}

impl Default for BaseChoice {
    fn default() -> BaseChoice {
        BaseChoice::named(OPM_IMAGE)
    }
}

/// Builds the layer that holds a catalog's files.
pub struct CatalogLayer(pub LayerBuilder);

impl CatalogLayer {
    pub fn add(&mut self, name: &str, content: &[u8]) -> Result<(), Finding> {
        let path = format!("{FOLDER}/{name}");
        self.0.add_file(&path, content).map_err(cannot_pack)
    }

    pub fn finish(mut self, base: &BaseChoice) -> Result<PackedLayer, Finding> {
        if *base != BaseChoice::Scratch {
            // OLM may run opm as any user, and not every base image has a writable temp folder.
            let added = self.0.add_shared_folder(TEMPORARY_FOLDER);
            added.map_err(cannot_pack)?;
        }
        self.0.finish().map_err(cannot_pack)
    }
}

/// Publishes the catalog. Returns `repository@digest`, or only the digest for an unnamed image.
pub fn push(
    catalog: &Path,
    to: &Destination,
    base: &BaseChoice,
    transport: Transport,
    report: &mut Report,
) -> Outcome<String> {
    to.check_name()?;
    if let Destination::Layout { folder, .. } = to
        && disk::lies_within(folder, catalog)
    {
        return Err(layout_in_catalog(folder).into());
    }

    let layer = pack_valid(catalog, report)?.finish(base)?;
    match base {
        BaseChoice::Scratch => Ok(to.publish(&image_of(layer, None)?, transport)?),
        BaseChoice::Image(name) => publish_on(name, layer, to, transport, report),
    }
}

fn pack_valid(catalog: &Path, report: &mut Report) -> Outcome<CatalogLayer> {
    // Hold the lock so that no other run edits the catalog between validation and packing.
    let _lock = disk::lock_target(catalog);
    let mut layer = CatalogLayer(LayerBuilder::new());
    let root = Root::of_folder(catalog);
    read_valid(&root, report, |file, content| {
        layer.add(&file.name, &content)
    })?;
    report.check_allow_flags();
    report.stop_on_errors()?;
    Ok(layer)
}

/// Validates a catalog, and gives `take` each file of its image. Secrets are reported as errors.
pub fn read_valid(
    root: &Root,
    report: &mut Report,
    mut take: impl FnMut(PublicFile, Vec<u8>) -> Result<(), Finding>,
) -> Outcome<()> {
    let files = public::list(root, report)?;
    check::catalog::validate(root, report)?;

    leaks::deny_before_publishing(report);
    for file in files {
        let content = read_checked(root, &file, report)?;
        take(file, content)?;
    }
    Ok(())
}

pub fn image_of(layer: PackedLayer, base: Option<&Base>) -> Result<Image, Finding> {
    let image = match base {
        Some(base) => on_base(layer, base),
        None => on_scratch(layer),
    };
    image.map_err(cannot_pack)
}

/// Reads a catalog file and reports leaked secrets. `file.read` scans the raw bytes for private
/// keys, but credentials and some keys are visible only once the bundle blobs are decoded.
fn read_checked(root: &Root, file: &PublicFile, report: &mut Report) -> Result<Vec<u8>, Finding> {
    let mark = report.mark();
    let content = file.read(root, report)?;
    let has_key = report.mark() > mark;

    let mut sources = Sources::default();
    let blobs = file.blobs(&content, &mut sources);
    let releases = blobs.iter().filter_map(|blob| Blob::of(blob).as_release());
    for mut finding in leaks::in_bundle_blobs(&Vec::from_iter(releases)) {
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
    let image = image_of(layer, Some(&base))?;

    match to {
        Destination::Registry { image: target } => {
            registry::base::copy_layers(&base, name, target, transport)?;
        }
        Destination::Layout { folder, .. } => {
            check_layout(folder)?;
            registry::base::save_layers(name, &base.layers(), folder, Mirrors::Follow, transport)?;
        }
    }
    let published = to.publish(&image, transport)?;
    report
        .remarks
        .push(format!("Base: {}@{}", parsed.repository, base.digest));
    Ok(published)
}

pub fn read_base(name: &str, transport: Transport) -> Result<Base, Finding> {
    let base = registry::base::read(name, Mirrors::Follow, transport)?;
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
