//! Opens the bundle that is to be installed, and names its image by digest.

use std::collections::BTreeMap;
use std::path::Path;

use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::render::properties_without_listing;
use crate::model::kube::ImageName;
use crate::model::kube::crd::Api;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::NO_VERSION;
use crate::model::olm::property::{Property, PropertyType};
use crate::oci::image::Image;
use crate::oci::registry::Transport;
use crate::project::config::Fill;
use crate::release::destination::Destination;
use crate::release::push::{open_publishable, pack};
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::{image_named_by, pull_current};
use crate::text::source::Pos;

pub struct Source {
    pub bundle: Bundle,
    /// `repository@digest`. Nodes and OLM cache by name, so a tag that has moved would be stale.
    pub image: String,
    /// For a folder, its image and the name to push that as.
    pub unpushed: Option<(String, Image)>,
}

/// Where the command line says that the bundle is.
pub enum Origin<'a> {
    Image(&'a str),
    Folder { path: &'a Path, push_as: &'a str },
}

impl<'a> Origin<'a> {
    pub fn of(bundle: &'a Path, push_as: Option<&'a str>) -> Result<Origin<'a>, Finding> {
        let (problem, fix) = match (image_named_by(bundle), push_as) {
            (Some(name), None) => return Ok(Origin::Image(name)),
            (None, Some(push_as)) => {
                return Ok(Origin::Folder {
                    path: bundle,
                    push_as,
                });
            }
            (Some(_), Some(_)) => (
                "is an image, and `--image` is for a folder",
                "leave out `--image`",
            ),
            (None, None) if disk::is_folder(bundle) => (
                "is a folder, and a cluster can install only an image",
                "pass `--image` with a name to push it as, in a registry that the cluster can \
                 pull from",
            ),
            (None, None) => (
                "is neither a folder nor an image's name",
                "name a bundle's folder, or an image such as `example.com/widget-bundle:1.2.3`",
            ),
        };
        let cause = format!("`{}` {problem}", bundle.display());
        Err(Code::Usage.at(Pos::NONE, cause).help(fix))
    }
}

impl Source {
    /// `labels` are for the image of a folder.
    pub fn open(
        origin: Origin,
        labels: BTreeMap<String, String>,
        transport: Transport,
        report: &mut Report,
    ) -> Outcome<Source> {
        match origin {
            Origin::Image(name) => Source::pull(name, transport, report),
            Origin::Folder { path, push_as } => Source::pack(path, push_as, labels, report),
        }
    }

    fn pull(name: &str, transport: Transport, report: &mut Report) -> Outcome<Source> {
        let (bundle, image) = pull_current(name, Purpose::Install, transport, report)?;
        Ok(Source {
            bundle,
            image,
            unpushed: None,
        })
    }

    fn pack(
        folder: &Path,
        name: &str,
        mut labels: BTreeMap<String, String>,
        report: &mut Report,
    ) -> Outcome<Source> {
        Destination::Registry {
            image: name.to_owned(),
        }
        .check_name()?;
        let bundle = open_publishable(folder, report)?;
        labels.fill(&bundle.csv().version().unwrap_or(NO_VERSION));
        let packed = pack(&bundle, labels)?;
        Ok(Source {
            bundle,
            image: ImageName::split(name).with_digest(&packed.manifest.digest),
            unpushed: Some((name.to_owned(), packed)),
        })
    }

    pub fn package(&self) -> &str {
        self.bundle.metadata.package()
    }

    /// What the bundle needs from other operators, in words.
    pub fn requirements(&self) -> Vec<String> {
        let properties = properties_without_listing(&self.bundle);
        let described = properties.iter().map(Property::of).filter_map(|property| {
            let Api {
                group,
                version,
                kind,
            } = property.api();
            match property.known_type()? {
                PropertyType::RequiredApi => Some(format!("`{kind}` of `{group}/{version}`")),
                PropertyType::RequiredPackage => Some(format!(
                    "package `{}` in `{}`",
                    property.package(),
                    property.version_range()
                )),
                PropertyType::Constraint => Some("what an `olm.constraint` asks for".to_owned()),
                _ => None,
            }
        });
        described.collect()
    }
}
