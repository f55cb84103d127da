//! Infers the images of containers, env vars, `containerImage` and `relatedImages`.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;

use super::{Comparison, operator_image};
use crate::init::settings::{Key, Settings};
use crate::init::versioned;
use crate::inspect::diff::kept;
use crate::model::kube::workload::container::{Container, Variable};
use crate::model::kube::{ImageName, is_image};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::entries;
use crate::model::olm::images::{Evidence, VARIABLE_PREFIX, mentions, words};

/// One field, such as a container's `image`, as it is built and as it was committed.
#[derive(Clone, Copy)]
struct Field<'a> {
    name: &'a str,
    built: &'a str,
    committed: &'a str,
}

pub fn replace(comparison: Comparison, settings: &mut Settings) {
    let mut fields = container_images(comparison);
    for variable in variables(comparison) {
        // Another variable's image is replaced only so that it follows the version.
        let is_meant =
            variable.name.starts_with(VARIABLE_PREFIX) || variable.built == variable.committed;
        if is_meant && is_image_variable(variable.name, variable.built) {
            fields.push(variable);
        }
    }

    // An image can have only one replacement. Containers come first, as `env` can mend a variable.
    let mut replacements = BTreeMap::new();
    for field in fields {
        replacements.entry(field.built).or_insert(field.committed);
    }
    for (&old, &new) in &replacements {
        let versioned = comparison.versioned_image(new);
        if versioned == old || !can_replace(old, new) {
            continue;
        }

        // A key with no tag still matches once the input's tag changes. That is unwanted if the
        // entry only sets a fixed tag, because it would silently undo each later upgrade.
        let repository = ImageName::split(old).repository;
        let only_sets_tag = versioned == new && ImageName::split(new).repository == repository;
        let is_whole = is_image(old)
            && !only_sets_tag
            && all_become(repository, new, &replacements, comparison);
        settings.set_entry(
            Key::Images,
            if is_whole { repository } else { old },
            versioned,
        );
    }
}

fn can_replace(old: &str, new: &str) -> bool {
    // A digest has no slash, so the text before such an `@` is a login.
    let has_login = old.split_once('@').is_some_and(|it| it.1.contains('/'));
    // A replacement that has no tag keeps the old one.
    let keeps_tag = ImageName::split(old).has_version() && !ImageName::split(new).has_version();
    !old.is_empty() && !has_login && !keeps_tag && is_image(new)
}

/// Whether every image from `repository`, wherever it is mentioned, is to become `new`.
fn all_become(
    repository: &str,
    new: &str,
    replacements: &BTreeMap<&str, &str>,
    comparison: Comparison,
) -> bool {
    let built = images_from(repository, &comparison.built.bundle);
    let committed = images_from(repository, &comparison.committed.bundle);
    built
        .iter()
        .all(|image| replacements.get(image) == Some(&new))
        && committed.iter().all(|image| *image == new)
}

fn images_from<'a>(repository: &str, bundle: &'a Bundle) -> Vec<&'a str> {
    let all = bundle.objects().flat_map(|it| mentions(it, bundle.csv()));
    let mut images: Vec<_> = all.map(|mention| mention.image).collect();
    images.retain(|image| ImageName::split(image).repository == repository);
    images
}

/// Sets the env vars that hold an image or the version. Any other value may be a credential, or
/// only out of date, so it is not copied.
pub fn set_variables(comparison: Comparison, settings: &mut Settings) {
    let variables = variables(comparison);
    let version = comparison.version();
    for variable in &variables {
        let Field {
            name, committed, ..
        } = *variable;
        // `env` gives a variable the same value in every container.
        let mut namesakes = variables.iter().filter(|it| it.name == name);
        if variable.built == committed || namesakes.any(|it| it.committed != committed) {
            continue;
        }
        if is_image_variable(name, committed) {
            settings.set_entry(Key::Env, name, comparison.versioned_image(committed));
        } else if committed.trim_start_matches('v') == version.to_string() {
            settings.set_entry(Key::Env, name, versioned::text(committed, version));
        }
    }
}

fn is_image_variable(name: &str, value: &str) -> bool {
    let found = words::images_in(value, name);
    let is_evident = found.iter().any(|it| it.1 >= Evidence::Likely);
    is_image(value) && (is_evident || name.starts_with(VARIABLE_PREFIX))
}

pub fn set_container_image(comparison: Comparison, settings: &mut Settings) {
    let committed = comparison.committed_csv().container_image().or_empty();
    let built = comparison.built_csv().container_image().or_empty();
    let is_operators = !committed.is_empty() && committed == operator_image(comparison.built_csv());

    // An annotation that has the input's image is replaced together with that image.
    let plain = comparison.plain.bundle.csv();
    let is_replaced = plain.container_image() == operator_image(plain);
    let versioned = comparison.versioned_image(committed);
    if built == committed && (versioned == committed || is_replaced) {
        return;
    }
    if is_operators {
        settings.set(Key::ContainerImage, "auto");
    } else if committed.is_empty() || is_image(committed) {
        settings.set(Key::ContainerImage, versioned);
    }
}

pub fn add_related(comparison: Comparison, settings: &mut Settings) {
    let built = related_images(comparison.built_csv());
    let committed = related_images(comparison.committed_csv());
    let names: HashSet<_> = built.iter().map(|(name, _)| *name).collect();
    // An image that is generated under another name than the committed one is listed already.
    let renamed: HashSet<_> = built
        .difference(&committed)
        .map(|(_, image)| *image)
        .collect();

    let mut added = Vec::new();
    for &(name, image) in committed.difference(&built) {
        let is_name_free = name.is_empty() || !names.contains(name);
        if is_image(image) && is_name_free && !renamed.contains(image) {
            added.push(entries::related_image(
                name,
                comparison.versioned_image(image),
            ));
        }
    }
    settings.set_list(Key::RelatedImages, added);
}

/// The name and image of each entry of `relatedImages`.
fn related_images(csv: Csv<'_>) -> IndexSet<(&str, &str)> {
    let entries = csv.related_images().iter();
    entries
        .map(|it| (it.name().or_empty(), it.image().or_empty()))
        .collect()
}

fn container_images(comparison: Comparison<'_>) -> Vec<Field<'_>> {
    let pairs = containers(comparison).into_iter();
    let fields = pairs.map(|(built, committed)| Field {
        name: built.name().or_empty(),
        built: built.image().or_empty(),
        committed: committed.image().or_empty(),
    });
    fields.collect()
}

/// Lists the env vars that have a literal value in both bundles.
fn variables(comparison: Comparison<'_>) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    for (built, committed) in containers(comparison) {
        let name_of = |variable: Variable| variable.name().to_string();
        for (_, built, committed) in kept(built.variables(), committed.variables(), name_of) {
            if !built.source().is_set() && !committed.source().is_set() {
                fields.push(Field {
                    name: built.name().or_empty(),
                    built: built.value().or_empty(),
                    committed: committed.value().or_empty(),
                });
            }
        }
    }
    fields
}

/// Pairs each built container with the committed one of the same name and Deployment.
fn containers(comparison: Comparison<'_>) -> Vec<(Container<'_>, Container<'_>)> {
    let built = comparison.built_csv();
    let committed = comparison.committed_csv();
    // The only Deployment is the same one, even if it has been renamed.
    let has_one = built.deployments().len() == 1 && committed.deployments().len() == 1;
    let pairs = kept(
        all_in(built),
        all_in(committed),
        |(deployment, container)| {
            (
                (!has_one).then_some(deployment),
                container.name().or_empty(),
            )
        },
    );
    let pairs = pairs.into_iter();
    pairs
        .map(|(_, built, committed)| (built.1, committed.1))
        .collect()
}

/// Lists the containers and init containers, each with its Deployment's name.
fn all_in(csv: Csv<'_>) -> Vec<(&str, Container<'_>)> {
    let mut all = Vec::new();
    for deployment in csv.deployments() {
        let name = deployment.name().or_empty();
        all.extend(deployment.pod().all_containers().map(|it| (name, it)));
    }
    all
}
