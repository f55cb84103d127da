//! Builds the images of a release's catalogs, and looks up what their tags hold now.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::catalogs::CheckedCatalog;
use super::targets::ImageTarget;
use crate::finding::{Finding, Outcome, Report};
use crate::oci::image::Image;
use crate::oci::image::base::Base;
use crate::oci::image::layer::{LayerBuilder, PackedLayer};
use crate::oci::registry::tags::{ImageOutline, Upload};
use crate::oci::registry::{self, Connections, Transport};
use crate::parallel;
use crate::release::catalog::push::{BaseChoice, CatalogLayer, image_of, read_base, read_valid};
use crate::store::catalog::edited::EditedFiles;
use crate::store::catalog::root::Root;
use crate::text::source::Pos;

/// The files that go into a catalog's image.
pub struct Content(Vec<ContentFile>);

struct ContentFile {
    path: PathBuf,
    name: String,
    bytes: Vec<u8>,
}

pub struct CatalogImage {
    pub name: String,
    pub pos: Pos,
    pub base: BaseChoice,
    base_image: Option<Rc<Base>>,
    image: Image,
    /// What the tag holds now.
    pub old: Option<ImageOutline>,
}

impl Content {
    /// Validates the catalog, and reads its files.
    pub fn read(root: &Root, report: &mut Report) -> Outcome<Content> {
        let mut files = Vec::new();
        read_valid(root, report, |file, bytes| {
            let (path, name) = (file.path, file.name);
            files.push(ContentFile { path, name, bytes });
            Ok(())
        })?;
        Ok(Content(files))
    }

    fn size(&self) -> usize {
        self.0.iter().map(|file| file.bytes.len()).sum()
    }

    fn pack(&self, base: &BaseChoice) -> Result<PackedLayer, Finding> {
        let mut layer = CatalogLayer(LayerBuilder::new());
        for file in &self.0 {
            layer.add(&file.name, &file.bytes)?;
        }
        layer.finish(base)
    }

    /// The digest that the layer had before compression, without this run's `edits`.
    pub fn diff_id_before(
        &self,
        edits: &EditedFiles,
        base: &BaseChoice,
    ) -> Result<String, Finding> {
        let mut layer = CatalogLayer(LayerBuilder::uncompressed());
        for file in &self.0 {
            let old = match edits.find(&file.path) {
                Some(edited) => edited.old.as_deref(),
                None => Some(&file.bytes[..]),
            };
            if let Some(bytes) = old {
                layer.add(&file.name, bytes)?;
            }
        }
        Ok(layer.finish(base)?.diff_id)
    }
}

/// Returns the images of each catalog, in the order of `catalogs`.
pub fn build_images(
    catalogs: &[CheckedCatalog],
    connections: &mut Connections,
) -> Result<Vec<Vec<CatalogImage>>, Finding> {
    let mut wanted = Vec::new();
    for (index, catalog) in catalogs.iter().enumerate() {
        if let Some(content) = &catalog.content {
            wanted.extend(catalog.target.images.iter().map(|it| (index, content, it)));
        }
    }
    let names: Vec<_> = wanted.iter().map(|(_, _, it)| it.name.as_str()).collect();
    let pack_all = || {
        parallel::map(
            &wanted,
            |(_, content, _)| content.size(),
            |(_, content, target)| content.pack(&target.base),
        )
    };
    let (olds, layers) = parallel::while_waiting(|| connections.outlines(&names), pack_all);

    let mut bases = Bases {
        read: HashMap::new(),
        transport: connections.transport(),
    };
    let mut images: Vec<_> = catalogs.iter().map(|_| Vec::new()).collect();
    for (((index, _, target), layer), old) in wanted.into_iter().zip(layers).zip(olds) {
        let base_image = bases.get(target)?;
        images[index].push(CatalogImage {
            name: target.name.clone(),
            pos: target.pos,
            base: target.base.clone(),
            image: image_of(layer?, base_image.as_deref())?,
            base_image,
            old: old.map_err(|finding| finding.placed(target.pos))?,
        });
    }
    Ok(images)
}

/// A cache of base images by name, since all catalogs usually have the same.
struct Bases {
    read: HashMap<String, Rc<Base>>,
    transport: Transport,
}

impl Bases {
    fn get(&mut self, target: &ImageTarget) -> Result<Option<Rc<Base>>, Finding> {
        let BaseChoice::Image(name) = &target.base else {
            return Ok(None);
        };
        if !self.read.contains_key(name) {
            let base = read_base(name, self.transport).map_err(|it| it.placed(target.pos))?;
            self.read.insert(name.clone(), Rc::new(base));
        }
        Ok(self.read.get(name).cloned())
    }
}

impl CatalogImage {
    pub fn digest(&self) -> &str {
        &self.image.manifest.digest
    }

    /// The push that this image needs, or `None` if its tag holds it already.
    pub fn upload(&self) -> Option<Upload<'_>> {
        let old_digest = self.old.as_ref().map(|old| old.digest.as_str());
        (old_digest != Some(self.digest())).then_some(Upload {
            name: &self.name,
            image: &self.image,
            old_digest,
        })
    }

    /// Copies the base image's layers to this image's repository, if the image is to be pushed.
    pub fn copy_base(&self, transport: Transport) -> Result<(), Finding> {
        match (&self.base, &self.base_image, self.upload()) {
            (BaseChoice::Image(name), Some(base), Some(_)) => {
                registry::base::copy_layers(base, name, &self.name, transport)
            }
            _ => Ok(()),
        }
    }
}
