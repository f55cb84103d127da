//! Checks the `release` settings of the bundles in one run, and lists their distinct catalogs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::{Code, Finding, Variant};
use crate::generate::BundleSpec;
use crate::model::kube::{ImageName, is_image, not_an_image};
use crate::model::olm::openshift::OpenShiftVersion;
use crate::project::config::Config;
use crate::release::catalog::push::BaseChoice;
use crate::text::source::Pos;

/// A catalog that one or more bundles go into.
pub struct CatalogTarget {
    pub path: PathBuf,
    pub openshift: Option<OpenShiftVersion>,
    /// The images to push it as. There are several if the settings list its path more than once.
    pub images: Vec<ImageTarget>,
    /// The first variant that names the catalog, whose `allow` and `deny` apply to it.
    pub variant: Option<Variant>,
    pub pos: Pos,
}

pub struct ImageTarget {
    pub name: String,
    pub base: BaseChoice,
    pub pos: Pos,
}

pub fn catalogs_of(products: &[BundleSpec]) -> Result<Vec<CatalogTarget>, Finding> {
    let mut catalogs = Vec::new();
    for (index, product) in products.iter().enumerate() {
        let config = &product.recipe.config;
        check_bundle_image(product)?;
        check_channels(config)?;
        for index in 0..config.release.catalogs.len() {
            add_catalog(&mut catalogs, read_catalog(product, index)?)?;
        }
        for other in &products[..index] {
            check_packages_are_apart(product, other)?;
        }
    }
    check_images_are_distinct(products, &catalogs)?;
    for catalog in &catalogs {
        check_holds_nothing_else(catalog, &catalogs, products)?;
    }
    Ok(catalogs)
}

fn check_bundle_image(product: &BundleSpec) -> Result<(), Finding> {
    let config = &product.recipe.config;
    let keys = &config.release;
    match &keys.bundle_image {
        Some(name) => check_tag(name, config.pos("release.bundleImage")),
        None if keys.catalogs.is_empty() && !keys.submit_to.is_empty() => Ok(()),
        None => Err(no_bundle_image(product)),
    }
}

/// A misspelt placeholder would become part of a channel's name, which clusters then subscribe to.
fn check_channels(config: &Config) -> Result<(), Finding> {
    let listed = config.channels.iter().map(|name| ("channels", name));
    let default = config
        .default_channel
        .iter()
        .map(|name| ("defaultChannel", name));
    for (key, name) in listed.chain(default) {
        if name.contains(['{', '}']) {
            let cause = format!("the channel `{name}` has a placeholder that is not known");
            let fix = "write `{version}`, `{major}`, `{minor}` or `{patch}`";
            return Err(Code::InvalidSetting.at(config.pos(key), cause).help(fix));
        }
    }
    Ok(())
}

/// Fails unless `name` is one that an image can be pushed as.
fn check_tag(name: &str, pos: Pos) -> Result<(), Finding> {
    match ImageName::parse(name) {
        Some(image) if image.tag.is_some() && image.digest.is_none() => Ok(()),
        None if is_image(&name.replace('+', "-")) => {
            let fix = "a tag cannot hold `+`: release a version without build metadata, or build \
                       the tag from `{major}`, `{minor}` and `{patch}`";
            Err(not_an_image(name).placed(pos).help(fix))
        }
        _ => Err(not_an_image(name).placed(pos)),
    }
}

fn read_catalog(product: &BundleSpec, index: usize) -> Result<CatalogTarget, Finding> {
    let config = &product.recipe.config;
    let keys = &config.release.catalogs[index];
    let mut images = Vec::new();
    if let Some(name) = &keys.image {
        let pos = config.catalog_pos(index, "image");
        check_tag(name, pos)?;
        let base = keys.base.as_deref().map(BaseChoice::named);
        if let Some(BaseChoice::Image(base)) = &base
            && !is_image(base)
        {
            return Err(not_an_image(base).placed(config.catalog_pos(index, "base")));
        }
        images.push(ImageTarget {
            name: name.clone(),
            base: base.unwrap_or_default(),
            pos,
        });
    }
    Ok(CatalogTarget {
        path: keys.path.clone(),
        openshift: config.catalog_openshift(index)?,
        images,
        variant: product.variant.clone(),
        pos: config.catalog_pos(index, "path"),
    })
}

/// Adds `new` to `catalogs`, or merges it with the one that has the same path.
fn add_catalog(catalogs: &mut Vec<CatalogTarget>, new: CatalogTarget) -> Result<(), Finding> {
    let mut all = catalogs.iter_mut();
    let Some(known) = all.find(|it| disk::is_same_path(&it.path, &new.path)) else {
        catalogs.push(new);
        return Ok(());
    };
    if known.openshift != new.openshift {
        let cause = format!(
            "`{}` is listed for two OpenShift versions",
            new.path.display()
        );
        return Err(
            conflict(new.pos, known.pos, cause).help("give each version a catalog of its own")
        );
    }
    for image in new.images {
        let is_same = |it: &ImageTarget| it.name == image.name && it.base == image.base;
        if !known.images.iter().any(is_same) {
            known.images.push(image);
        }
    }
    Ok(())
}

/// Fails if two variants of one package go to one catalog or hub, which can hold only one of them.
fn check_packages_are_apart(product: &BundleSpec, other: &BundleSpec) -> Result<(), Finding> {
    let package = &product.recipe.package;
    if *package != other.recipe.package {
        return Ok(());
    }
    let others = places_of(&other.recipe.config);
    for (path, pos) in places_of(&product.recipe.config) {
        if others.iter().any(|(it, _)| disk::is_same_path(it, path)) {
            let path = path.display();
            let cause = format!("two bundles would put one version of `{package}` into `{path}`");
            let fix = "give each variant its own `package`, or its own `release.catalogs` and \
                       `release.submitTo`; `--variant` releases only one";
            return Err(Code::ConfigInvalid.at(pos, cause).help(fix));
        }
    }
    Ok(())
}

/// The catalogs and hubs that a bundle goes to.
fn places_of(config: &Config) -> Vec<(&Path, Pos)> {
    let mut places = Vec::new();
    for (index, catalog) in config.release.catalogs.iter().enumerate() {
        places.push((catalog.path.as_path(), config.catalog_pos(index, "path")));
    }
    for (index, hub) in config.release.submit_to.iter().enumerate() {
        places.push((hub.as_path(), config.item_pos("release.submitTo", index)));
    }
    places
}

fn check_images_are_distinct(
    products: &[BundleSpec],
    catalogs: &[CatalogTarget],
) -> Result<(), Finding> {
    let mut names = Vec::new();
    for config in products.iter().map(|product| &product.recipe.config) {
        let pos = config.pos("release.bundleImage");
        names.extend(config.release.bundle_image.iter().map(|name| (name, pos)));
    }
    let images = catalogs.iter().flat_map(|catalog| &catalog.images);
    names.extend(images.map(|image| (&image.name, image.pos)));

    let mut seen = HashMap::new();
    for (name, pos) in names {
        if let Some(other) = seen.insert(name, pos) {
            let cause = format!("two different images would be pushed as `{name}`");
            let fix = "give each catalog, and each variant's bundle, a name or a tag of its own";
            return Err(conflict(pos, other, cause).help(fix));
        }
    }
    Ok(())
}

/// Fails if a bundle or another catalog lies in a catalog's folder, where opm would read it.
fn check_holds_nothing_else(
    catalog: &CatalogTarget,
    catalogs: &[CatalogTarget],
    products: &[BundleSpec],
) -> Result<(), Finding> {
    let others = catalogs.iter().filter(|it| it.path != catalog.path);
    let mut paths: Vec<_> = others.map(|it| &it.path).collect();
    paths.extend(products.iter().map(|it| &it.destination.folder));
    let Some(inner) = paths.iter().find(|it| disk::lies_within(it, &catalog.path)) else {
        return Ok(());
    };
    let cause = format!(
        "`{}` lies in the catalog `{}`, whose every file opm reads",
        inner.display(),
        catalog.path.display()
    );
    Err(Code::ConfigInvalid
        .at(catalog.pos, cause)
        .help("give each catalog a folder of its own"))
}

/// Two variants may inherit one setting, and the finding then has only that place.
fn conflict(pos: Pos, other: Pos, cause: String) -> Finding {
    let finding = Code::ConfigInvalid.at(pos, cause);
    if pos == other {
        return finding;
    }
    finding.other_at(other)
}

fn no_bundle_image(product: &BundleSpec) -> Finding {
    let bundle = match &product.variant {
        Some(variant) => format!("variant `{}`", variant.name),
        None => "the bundle".to_owned(),
    };
    let cause = format!("the settings name no image to push {bundle} as");
    let fix = "add `release: {bundleImage: \"example.com/widget-bundle:v{version}\"}` to \
               bundlesmith.yaml, which `bundlesmith config init` starts";
    Code::ConfigInvalid
        .at(product.recipe.config.pos("release"), cause)
        .help(fix)
}
