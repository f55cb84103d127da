//! Builds and pushes the catalog that offers OLM the one release that is to be installed.

use super::marks::TOOL;
use super::source::Source;
use crate::finding::{Code, Finding};
use crate::model::catalog::print::Printable;
use crate::model::catalog::render::{properties_without_listing, render_release};
use crate::model::catalog::{Channel, Edge, ReleaseForm, edit};
use crate::model::kube::ImageName;
use crate::model::olm::csv::Csv;
use crate::oci::image::Image;
use crate::oci::image::base::Base;
use crate::oci::image::layer::LayerBuilder;
use crate::oci::registry::{self, Connections, Transport};
use crate::release::catalog::push::{BaseChoice, CatalogLayer, image_of, read_base};
use crate::release::destination::Destination;
use crate::text::source::Pos;
use crate::text::yaml::Node;

const TAG_DIGITS: usize = 12;

pub struct Catalog {
    /// `repository@digest`.
    pub image: String,
    /// The repository to push to, with the tag that the user has asked for, if any.
    destination: String,
    packed: Image,
    base: Option<(String, Base)>,
}

/// The channel entry of a release, with the upgrade edges of its CSV.
pub fn entry_of(csv: Csv) -> Node {
    let mut entry = edit::new_entry(csv.name());
    for edge in Edge::ALL {
        entry.set_or_remove(edge.key(), edge.in_csv(csv));
    }
    entry
}

impl Catalog {
    /// Builds the image. Without a `destination` it goes into the bundle's repository, since that
    /// is one that the user can write to and the cluster can read, which a new one may not be.
    pub fn build(
        source: &Source,
        entry: Node,
        destination: Option<&str>,
        base: &BaseChoice,
        transport: Transport,
    ) -> Result<Catalog, Finding> {
        let destination = destination
            .unwrap_or(ImageName::split(&source.image).repository)
            .to_owned();
        Destination::Registry {
            image: destination.clone(),
        }
        .check_name()?;

        let mut layer = CatalogLayer(LayerBuilder::new());
        layer.add("catalog.json", blobs(source, entry)?.as_bytes())?;
        let layer = layer.finish(base)?;
        let base = match base {
            BaseChoice::Scratch => None,
            BaseChoice::Image(name) => Some((name.clone(), read_base(name, transport)?)),
        };
        let packed = image_of(layer, base.as_ref().map(|(_, base)| base))?;
        Ok(Catalog {
            image: ImageName::split(&destination).with_digest(&packed.manifest.digest),
            destination,
            packed,
            base,
        })
    }

    /// Pushes the image under a tag made from its digest, which never moves, so that a registry
    /// keeps the image for as long as a cluster may pull it.
    pub fn push(&self, transport: Transport) -> Result<(), Finding> {
        let has_own_tag = ImageName::split(&self.destination).tag.is_some();
        if has_own_tag {
            self.check_tag_is_free(transport)?;
        }
        let name = self.name_for(&self.packed.manifest.digest);
        if let Some((base_name, base)) = &self.base {
            registry::base::copy_layers(base, base_name, &name, transport)?;
        }
        registry::push(&name, &self.packed, transport)?;
        if has_own_tag {
            registry::push(&self.destination, &self.packed, transport)?;
        }
        Ok(())
    }

    fn name_for(&self, digest: &str) -> String {
        let (_, hex) = digest.split_once(':').unwrap_or_default();
        let digits: String = hex.chars().take(TAG_DIGITS).collect();
        format!(
            "{}:catalog-{digits}",
            ImageName::split(&self.destination).repository
        )
    }

    /// Fails if the tag holds any image but an earlier catalog of ours, such as a published
    /// catalog.
    fn check_tag_is_free(&self, transport: Transport) -> Result<(), Finding> {
        let mut connections = Connections::new(transport);
        let Some(old) = connections.outlines(&[&self.destination]).remove(0)? else {
            return Ok(());
        };
        if connections
            .outlines(&[&self.name_for(&old.digest)])
            .remove(0)?
            .is_some()
        {
            return Ok(());
        }
        let cause = format!(
            "`{}` holds an image that `bundle install` did not push",
            self.destination
        );
        let fix =
            "`--catalog-image` says where to push a new catalog: give it another tag, or none";
        Err(Code::InstallConflict.at(Pos::NONE, cause).help(fix))
    }
}

/// The catalog has no listing, so consoles do not offer it, and it copies none of the CSV's text.
fn blobs(source: &Source, entry: Node) -> Result<String, Finding> {
    let release = render_release(&source.bundle, &source.image, ReleaseForm::Metadata)?;
    let channel = edit::new_channel(source.package(), TOOL);
    let blobs = [
        Printable::Written(edit::new_declaration(source.package(), Some(TOOL), None)),
        Printable::Written(edit::with_entry(Channel::of(&channel), entry)),
        Printable::Rendered(release.with("properties", properties_without_listing(&source.bundle))),
    ];
    Ok(blobs.iter().map(Printable::to_json).collect())
}
