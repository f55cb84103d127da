//! Decides whether a release goes into one catalog, adds it there, and records its upgrade edges.

use std::path::PathBuf;

use serde::Serialize;

use super::bundle::BundleImage;
use super::catalogs::OpenCatalog;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::render::render_release;
use crate::model::catalog::{Entry, Package};
use crate::model::kube::ImageName;
use crate::model::olm::bundle::Bundle;
use crate::model::view::Text;
use crate::release::catalog::add::{Replaces, Request, add_valid};
use crate::release::catalog::images::listed_image;

/// A release as the catalogs are to list it.
pub struct Listing<'a> {
    pub bundle: &'a Bundle,
    pub image: &'a BundleImage,
    /// The image or folder in which the same content was found, if it has been published before.
    pub published_as: Option<&'a str>,
    /// Whether each channel's entry replaces that channel's previous release.
    pub follows_channel: bool,
}

pub struct Placement {
    pub catalog: PathBuf,
    pub status: Status,
    pub upgrades: Vec<Upgrade>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Status {
    Added,
    /// The catalog had the release already.
    Present,
    /// The release is not for the catalog's OpenShift version.
    Excluded {
        reason: String,
    },
    /// The release has been removed from the catalog, and stays out.
    Withdrawn,
}

/// An entry of a channel that is the release's own, or that upgrades from the release.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    pub channel: String,
    pub to: String,
    pub replaces: Option<String>,
    pub skips: Vec<String>,
    pub skip_range: Option<String>,
}

pub fn place(
    listing: &Listing,
    catalog: &mut OpenCatalog,
    report: &mut Report,
) -> Outcome<Placement> {
    let package = listing.bundle.metadata.package();
    let name = listing.bundle.csv().name();
    let status = status(listing, catalog)?;
    if status == Status::Added {
        let request = Request {
            image: &listing.image.pinned(),
            form: catalog.form(),
            openshift: catalog.target.openshift,
            channels: &[],
            replaces: match listing.follows_channel {
                true => Replaces::PreviousInChannel,
                false => Replaces::AsInCsv,
            },
        };
        add_valid(&mut catalog.editor, listing.bundle, &request, report)?;
    }

    if catalog.editor.catalog().is_template() {
        let form = catalog.form().unwrap_or_default();
        let blob = render_release(listing.bundle, &listing.image.pinned(), form)?;
        catalog.unpushed.push(blob);
    }

    let mut upgrades = Vec::new();
    if matches!(status, Status::Added | Status::Present) {
        upgrades = upgrades_of(name, &catalog.editor.catalog().package(package));
    }
    Ok(Placement {
        catalog: catalog.target.path.clone(),
        status,
        upgrades,
    })
}

fn status(listing: &Listing, catalog: &OpenCatalog) -> Result<Status, Finding> {
    let bundle = listing.bundle;
    let name = bundle.csv().name();
    let blobs = catalog.editor.catalog();
    let package = blobs.package(bundle.metadata.package());

    // An entry that is there stays as it is, with any edits that the author has made since.
    if let Some(image) = listed_image(blobs, package.name, name)
        && package.has_release(name)
    {
        listing.check_is_same_image(image)?;
        return Ok(Status::Present);
    }
    if let Some(openshift) = catalog.target.openshift
        && let Some(exclusion) = bundle.exclusion_from(openshift)
    {
        let reason = exclusion.to_string();
        return Ok(Status::Excluded { reason });
    }

    // `catalog remove` leaves the name of a release in the `skips` of its successors.
    let is_skipped = package.entries().any(|entry| entry.skips().contains(name));
    if is_skipped && listing.published_as.is_some() && !package.has_release(name) {
        return Ok(Status::Withdrawn);
    }
    Ok(Status::Added)
}

impl Listing<'_> {
    fn check_is_same_image(&self, listed: Text) -> Result<(), Finding> {
        let image = listed.or_empty();
        let has_our_digest = ImageName::split(image).digest == Some(&self.image.digest);
        if has_our_digest || self.published_as == Some(image) {
            return Ok(());
        }
        let cause = format!(
            "the catalog lists `{}` already, with another image than `{}`",
            self.bundle.csv().name(),
            self.image.pinned()
        );
        let fix = "raise the version, since a release cannot be changed; if it never reached a \
                   cluster, take it out with `catalog remove`";
        Err(Code::AlreadyReleased.at(listed, cause).help(fix))
    }
}

impl Placement {
    pub fn is_excluded(&self) -> bool {
        matches!(self.status, Status::Excluded { .. })
    }
}

fn upgrades_of(name: &str, package: &Package) -> Vec<Upgrade> {
    let mut upgrades = Vec::new();
    for channel in &package.channels {
        for entry in channel.entries() {
            if entry.name() == name || entry.follows(name) {
                upgrades.push(Upgrade::of(channel.name().to_string(), entry));
            }
        }
    }
    upgrades
}

impl Upgrade {
    fn of(channel: String, entry: Entry) -> Upgrade {
        Upgrade {
            channel,
            to: entry.name().to_string(),
            replaces: entry.replaces().non_empty().map(str::to_owned),
            skips: entry.skips().strs().map(str::to_owned).collect(),
            skip_range: entry.skip_range().non_empty().map(str::to_owned),
        }
    }
}
