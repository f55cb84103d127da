//! What the settings put into the CSV.

use std::collections::{HashMap, HashSet};

use crate::finding::{Finding, say};
use crate::generate::Recipe;
use crate::generate::recipe::pairs;
use crate::model::olm::metadata::{BUILDER, BUILDER_ANNOTATION};
use crate::model::olm::old_csv::Csv;
use crate::text::yaml::{Node, map};

pub fn decorate(csv: &mut Csv, recipe: &Recipe, findings: &mut Vec<Finding>) {
    if let Some(version) = &recipe.version {
        csv.0
            .node
            .make("metadata")
            .set("name", format!("{}.v{version}", recipe.package));
        csv.0.node.make("spec").set("version", version.to_string());
    }
    csv.annotate(BUILDER_ANNOTATION, BUILDER);
    csv.annotate(
        "operators.operatorframework.io/project_layout",
        &recipe.layout,
    );

    let (config, own, version) = (
        &recipe.config,
        &recipe.config.csv,
        csv.version().to_string(),
    );
    let value = |key: &str, text: &str| {
        Node::from(text.replace("{version}", &version)).placed(config.pos(&format!("csv.{key}")))
    };
    let manager = csv
        .manager()
        .map_or("", |(_, container)| container["image"].str());
    let image = own
        .container_image
        .as_deref()
        .map(|image| if image == "auto" { manager } else { image });
    let image = image.map(|image| value("containerImage", image));
    for (key, entries) in [("annotations", &own.annotations), ("labels", &own.labels)] {
        pairs(entries).for_each(|(name, text)| {
            csv.0
                .node
                .make("metadata")
                .make(key)
                .set(name, value(key, text))
        });
    }
    let release = |key: &str, text: &str| value(key, &release_name(&recipe.package, text));
    let skips = own
        .skips
        .iter()
        .map(|text| release("skips", text))
        .collect::<Vec<_>>();
    // An empty value removes the base's.
    for (path, key, node) in [
        ("metadata.annotations", "containerImage", image),
        (
            "metadata.annotations",
            "olm.skipRange",
            own.skip_range
                .as_deref()
                .map(|text| value("skipRange", text)),
        ),
        (
            "spec",
            "replaces",
            own.replaces
                .as_deref()
                .map(|text| release("replaces", text)),
        ),
        ("spec", "skips", (!skips.is_empty()).then(|| skips.into())),
        (
            "spec",
            "minKubeVersion",
            own.min_kube_version
                .as_deref()
                .map(|text| value("minKubeVersion", text)),
        ),
    ] {
        node.into_iter()
            .for_each(|node| csv.0.node.make(path).set_or_remove(key, node));
    }
    recipe
        .attachments
        .entries()
        .for_each(|(key, node)| csv.0.node.make("spec").set_or_remove(key, node));

    let mut images = csv.related_images().to_vec();
    let mut by_name: HashMap<_, _> = images
        .iter()
        .rev()
        .map(|it| (it["name"].str().to_owned(), it.clone()))
        .collect();
    for extra in &own.related_images {
        let entry = map! { "name": &extra.name, "image": value("relatedImages", &extra.image) };
        match by_name.get(&extra.name).filter(|_| !extra.name.is_empty()) {
            Some(known) if *known != entry => {
                findings.push(say::related_image_twice(entry["image"].pos, &extra.name))
            }
            Some(_) => {}
            None => {
                by_name.insert(extra.name.clone(), entry.clone());
                images.push(entry);
            }
        }
    }
    csv.0
        .node
        .make("spec")
        .set_or_remove("relatedImages", images);
    order_owned(csv, recipe, findings);
}

/// `1.2.2` and `v1.2.2` stand for the package's release of that version.
fn release_name(package: &str, text: &str) -> String {
    let version = text
        .strip_prefix('v')
        .unwrap_or(text)
        .parse::<semver::Version>();
    version.map_or_else(
        |_| text.to_owned(),
        |version| format!("{package}.v{version}"),
    )
}

fn order_owned(csv: &mut Csv, recipe: &Recipe, findings: &mut Vec<Finding>) {
    let order = &recipe.config.csv.owned_order;
    let names = |entry: &Node| {
        [
            entry["kind"].to_text(),
            format!("{}/{}", entry["kind"].str(), entry["version"].str()),
        ]
    };
    let known: HashSet<_> = csv.owned().iter().flat_map(names).collect();
    for wanted in order.iter().filter(|wanted| !known.contains(*wanted)) {
        findings.push(say::setting_unused(
            recipe.config.pos("csv.ownedOrder"),
            "ownedOrder",
            wanted,
            "owned CRD",
        ));
    }
    let ranks: HashMap<_, _> = order
        .iter()
        .enumerate()
        .rev()
        .map(|(rank, wanted)| (wanted, rank))
        .collect();
    let rank = |entry: &Node| {
        names(entry)
            .iter()
            .filter_map(|name| ranks.get(name).copied())
            .min()
    };
    let owned = csv.0.node.items_mut("spec.customresourcedefinitions.owned");
    owned.sort_by_cached_key(|entry| rank(entry).unwrap_or(order.len()));
}
