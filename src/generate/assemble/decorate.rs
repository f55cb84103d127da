//! Writes the version and the `csv` settings of `bundlesmith.yaml` into the CSV.

use std::collections::{HashMap, HashSet};

use crate::finding::common::setting_unused;
use crate::finding::{Code, Finding};
use crate::generate::Recipe;
use crate::model::catalog::select::parse_version;
use crate::model::kube::syntax::names::Form;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::csv::NO_VERSION;
use crate::model::olm::draft::{Draft, Part, release_name};
use crate::model::olm::entries;
use crate::project::config::Config;
use crate::text::yaml::Node;

pub fn decorate(csv: &mut Draft, recipe: &Recipe, findings: &mut Vec<Finding>) {
    if let Some(version) = &recipe.version {
        csv.set_release(&recipe.package, version);
        blame_invalid_name(csv, recipe);
    }
    csv.name_as_rebuild(&recipe.package);
    csv.set_builder(&recipe.layout);
    let values = Values {
        config: &recipe.config,
        package: &recipe.package,
    };
    set_metadata(csv, &values);
    set_upgrade_rules(csv, &values);
    csv.overlay_spec(&recipe.attachments);
    add_related_images(csv, &values, findings);
    order_owned_crds(csv, &recipe.config, findings);
}

/// Moves an invalid name to the package or the version that it was made from. A valid name stays
/// in the base CSV, because findings about the whole CSV point at its name.
fn blame_invalid_name(csv: &mut Draft, recipe: &Recipe) {
    if Form::ShortSubdomain.allows(csv.view().name()) {
        return;
    }
    let plainest = release_name(&recipe.package, &NO_VERSION);
    let cause = if Form::ShortSubdomain.allows(&plainest) {
        recipe.config.version_flag_pos()
    } else {
        recipe.config.pos("package")
    };
    csv.place_name(cause);
}

/// Converts `csv.*` settings to YAML nodes that carry their position in `bundlesmith.yaml`.
struct Values<'a> {
    config: &'a Config,
    package: &'a str,
}

impl Values<'_> {
    fn text(&self, key: &str, text: &str) -> Node {
        Node::from(text).placed(self.config.pos(&format!("csv.{key}")))
    }

    fn entry(&self, map: &str, key: &str, text: &str) -> Node {
        Node::from(text).placed(self.config.entry_pos(map, key))
    }

    /// Expands a version such as `1.2.2` or `v1.2.2` to a CSV name. Other text is kept as it is.
    fn release(&self, key: &str, text: &str) -> Node {
        match parse_version(text) {
            Ok(version) => self.text(key, &release_name(self.package, &version)),
            Err(_) => self.text(key, text),
        }
    }
}

fn set_metadata(csv: &mut Draft, values: &Values) {
    let own = &values.config.csv;
    for (name, text) in &own.annotations {
        csv.annotate(name, values.entry("csv.annotations", name, text));
    }
    for (name, text) in &own.labels {
        csv.label(name, values.entry("csv.labels", name, text));
    }
    if let Some(given) = &own.container_image {
        let image = match (given.as_str(), csv.view().manager()) {
            ("auto", Some(manager)) => manager.container.image().or_empty(),
            ("auto", None) => "",
            (image, _) => image,
        };
        csv.set(Part::ContainerImage, values.text("containerImage", image));
    }
}

fn set_upgrade_rules(csv: &mut Draft, values: &Values) {
    let own = &values.config.csv;
    if let Some(range) = &own.skip_range {
        csv.set(Part::SkipRange, values.text("skipRange", range));
    }
    if values.config.replaces_previous() {
        // The previous release is looked up once the CSV is complete. The base's value is stale.
        csv.set(Part::Replaces, "");
    } else if let Some(release) = &own.replaces {
        csv.set(Part::Replaces, values.release("replaces", release));
    }
    if !own.skips.is_empty() {
        let mut skips = Vec::new();
        for (index, release) in own.skips.iter().enumerate() {
            let pos = values.config.item_pos("csv.skips", index);
            skips.push(values.release("skips", release).placed(pos));
        }
        let pos = values.config.pos("csv.skips");
        csv.set(Part::Skips, Node::from(skips).placed(pos));
    }
    if let Some(version) = &own.min_kube_version {
        csv.set(Part::MinKubeVersion, values.text("minKubeVersion", version));
    }
}

fn add_related_images(csv: &mut Draft, values: &Values, findings: &mut Vec<Finding>) {
    let mut all = Vec::new();
    let mut image_of = HashMap::new();
    for entry in csv.view().related_images() {
        all.push(Node::from(entry));
        image_of
            .entry(entry.name().to_string())
            .or_insert(Node::from(entry.image()));
    }
    let config = values.config;
    for (index, extra) in config.csv.related_images.iter().enumerate() {
        let name = &extra.name;
        let entry = entries::related_image(name, &extra.image);
        let entry = config.placed_as_item(entry, "csv.relatedImages", index);
        let image = Node::from(&extra.image);
        match image_of.get(name).filter(|_| !name.is_empty()) {
            Some(known) if *known == image => {}
            Some(_) => {
                let cause =
                    format!("related image `{name}` is not added: another image has that name");
                let fix = "rename it, or change the variable with `env`";
                findings.push(Code::SettingUnused.at(&entry, cause).help(fix));
            }
            None => {
                all.push(entry);
                image_of.insert(name.clone(), image);
            }
        }
    }
    csv.set(Part::RelatedImages, all);
}

fn order_owned_crds(csv: &mut Draft, config: &Config, findings: &mut Vec<Finding>) {
    let order = &config.csv.owned_order;
    let known: HashSet<_> = csv
        .view()
        .owned_crds()
        .iter()
        .flat_map(names_in_order)
        .collect();
    let mut ranks = HashMap::new();
    for (rank, wanted) in order.iter().enumerate() {
        ranks.entry(wanted).or_insert(rank);
        if !known.contains(wanted) {
            let pos = config.item_pos("csv.ownedOrder", rank);
            findings.push(setting_unused(pos, "ownedOrder", wanted, "owned CRD"));
        }
    }
    csv.sort_owned_crds(|entry| {
        let names = names_in_order(entry);
        let listed = names.iter().filter_map(|name| ranks.get(name).copied());
        listed.min().unwrap_or(order.len())
    });
}

/// Returns the two names that `csv.ownedOrder` accepts for an owned CRD: `Kind` and `Kind/version`.
fn names_in_order(entry: CrdEntry) -> [String; 2] {
    let kind = entry.kind();
    [kind.to_string(), format!("{kind}/{}", entry.version())]
}
