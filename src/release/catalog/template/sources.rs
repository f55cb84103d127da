//! Gets a template's bundles from local folders, the catalog given by `--reuse`, or a registry.

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexSet;

use crate::finding::common::setting_unused;
use crate::finding::{Finding, Outcome, Report};
use crate::model::catalog::render::render_release;
use crate::model::catalog::template::Images;
use crate::model::catalog::template::semver::DescriptionAndIcon;
use crate::model::catalog::{BundleBlob, EmbeddedCsv, Graph, ReleaseForm, in_form};
use crate::model::kube::{is_image, not_an_image};
use crate::model::olm::bundle::Bundle;
use crate::model::view::Text;
use crate::oci::image::Layer;
use crate::oci::registry::{self, Transport};
use crate::parallel;
use crate::store::bundle::load::{self, Purpose};
use crate::store::bundle::open::{open_folder, unpack};
use crate::store::catalog::folder::Catalog;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// The approximate ratio of a bundle's unpacked size to the size of its compressed image layer.
const COMPRESSION: usize = 8;

pub struct BundleSources {
    pub form: ReleaseForm,
    pub folders: Vec<LocalBundle>,
    pub last_rendering: Option<Catalog>,
    pub transport: Transport,
}

/// A local bundle folder that is read instead of pulling `image`.
#[derive(Clone, Debug)]
pub struct LocalBundle {
    pub image: String,
    pub folder: PathBuf,
}

#[derive(Default)]
pub struct Gathered {
    pub images: Images,
    /// The description and icon of each bundle that was read or pulled, keyed by image.
    looks: HashMap<String, DescriptionAndIcon>,
}

struct RenderedBundle {
    release: Node,
    looks: DescriptionAndIcon,
}

impl Gathered {
    fn add(&mut self, image: Text, rendering: RenderedBundle) {
        self.images.insert(image, rendering.release);
        self.looks.insert(image.to_string(), rendering.looks);
    }
}

impl BundleSources {
    pub(super) fn gather(&self, images: &[Text], report: &mut Report) -> Outcome<Gathered> {
        let images: IndexSet<Text> = images.iter().copied().collect();
        if let Some(bad) = images.iter().find(|image| !is_image(image.or_empty())) {
            return Err(not_an_image(bad.or_empty()).placed(bad).into());
        }
        let mut folders = HashMap::new();
        for local in &self.folders {
            if !images.contains(local.image.as_str()) {
                report.add(setting_unused(
                    Pos::NONE,
                    "--bundle",
                    &local.image,
                    "image of the template",
                ));
            }
            folders.insert(local.image.as_str(), &local.folder);
        }
        let known = self.known_releases();

        let mut gathered = Gathered::default();
        let mut missing = Vec::new();
        for image in images {
            let name = image.or_empty();
            if let Some(folder) = folders.get(name) {
                let bundle = open_folder(folder, Purpose::Read, report)?;
                gathered.add(image, self.render(&bundle, name)?);
            } else if let Some(release) = known.get(name).and_then(|it| in_form(*it, self.form)) {
                gathered.images.insert(image, release);
            } else {
                missing.push(image);
            }
        }
        self.pull(&missing, &mut gathered, report)?;
        Ok(gathered)
    }

    /// Returns the bundle blobs of the previously rendered catalog (`--reuse`), keyed by image.
    fn known_releases(&self) -> HashMap<&str, BundleBlob<'_>> {
        let releases = self.last_rendering.iter().flat_map(Catalog::releases);
        releases.map(|it| (it.image().or_empty(), it)).collect()
    }

    /// Returns the description and icon of the bundle image `head`. Pulls the image if they are not
    /// known yet, because a reused blob with `olm.csv.metadata` has no icon.
    pub(super) fn looks_of(
        &self,
        head: Text,
        gathered: &Gathered,
        report: &mut Report,
    ) -> Outcome<DescriptionAndIcon> {
        let name = head.or_empty();
        if let Some(looks) = gathered.looks.get(name) {
            return Ok(looks.clone());
        }
        if let Some(looks) = self.known_looks(name) {
            return Ok(looks);
        }
        let mut pulled = Gathered::default();
        self.pull(&[head], &mut pulled, report)?;
        Ok(pulled.looks.remove(name).unwrap_or_default())
    }

    fn known_looks(&self, image: &str) -> Option<DescriptionAndIcon> {
        let release = *self.known_releases().get(image)?;
        if let Some(csv) = EmbeddedCsv::of(release) {
            return Some(DescriptionAndIcon::of(csv.view()));
        }

        let catalog = self.last_rendering.as_ref()?;
        let package = release.package().or_empty();
        let declaration = catalog.declaration(package)?;
        let channel = catalog.channel(package, declaration.default_channel().or_empty())?;
        let was_head = Graph::of(channel).head()?.name() == release.name();
        was_head.then(|| DescriptionAndIcon {
            description: declaration.description().to_string(),
            icon: declaration.icon().into(),
        })
    }

    fn pull(&self, images: &[Text], gathered: &mut Gathered, report: &mut Report) -> Outcome<()> {
        if images.is_empty() {
            return Ok(());
        }
        let names: Vec<&str> = images.iter().map(|image| image.or_empty()).collect();
        let known = self.known_releases();
        let mut why_pulled = None;
        let mut failures = Vec::new();
        let mut pulled = Vec::new();
        for (image, result) in images
            .iter()
            .zip(registry::layers_of_each(&names, self.transport))
        {
            match result {
                Ok(layers) => pulled.push((*image, layers)),
                Err(failure) => {
                    let release = known.get(image.or_empty());
                    why_pulled = why_pulled.or(release.and_then(|it| self.why_not_reused(*it)));
                    failures.push(failure.placed(image).recurring());
                }
            }
        }
        if let (Some(why), Some(first)) = (why_pulled, failures.first_mut()) {
            *first = first.clone().note(Pos::NONE, why);
        }
        report.extend(failures);
        report.stop_if_fatal()?;

        // Give each bundle a throwaway `Report`: nobody can act on a published bundle's warnings,
        // and the text of hundreds of bundles would exceed one report's limit on input size.
        let renderings = parallel::map(
            &pulled,
            |(_, layers)| layers.iter().map(|it| it.content.len() * COMPRESSION).sum(),
            |(image, layers)| {
                self.render_layers(*image, layers, &mut Report::default())
                    .ok()
            },
        );
        for ((image, layers), rendering) in pulled.iter().zip(renderings) {
            let rendering = match rendering {
                Some(rendering) => rendering,
                // Rendering failed, so repeat it with the real report to show the user the error.
                None => self.render_layers(*image, layers, report)?,
            };
            gathered.add(*image, rendering);
        }
        Ok(())
    }

    fn why_not_reused(&self, release: BundleBlob) -> Option<&'static str> {
        Some(match (ReleaseForm::of(release)?, self.form) {
            (ReleaseForm::Metadata, ReleaseForm::Objects) => {
                "the catalog of `--reuse` has `olm.csv.metadata`, which cannot give objects; \
                 to keep that form, pass `--migrate-level bundle-object-to-csv-metadata`"
            }
            (ReleaseForm::Metadata, ReleaseForm::Metadata) => {
                "the default channel has a new head, and `olm.csv.metadata` lacks its icon"
            }
            (ReleaseForm::Objects, _) => return None,
        })
    }

    fn render_layers(
        &self,
        image: Text,
        layers: &[Layer],
        report: &mut Report,
    ) -> Outcome<RenderedBundle> {
        let name = image.or_empty();
        let files = unpack(name, layers).map_err(|finding| finding.placed(image))?;
        let bundle = load::parse(name, files, Purpose::Read, report)?;
        Ok(self.render(&bundle, name)?)
    }

    fn render(&self, bundle: &Bundle, image: &str) -> Result<RenderedBundle, Finding> {
        Ok(RenderedBundle {
            release: render_release(bundle, image, self.form)?,
            looks: DescriptionAndIcon::of(bundle.csv()),
        })
    }
}
