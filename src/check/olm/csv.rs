//! Rules for the CSV's own fields.

use std::collections::HashSet;

use crate::check::repeats;
use crate::finding::{Finding, list, say};
use crate::model::kube::{Kind, crd, names};
use crate::model::olm::INSTALL_MODES;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::range::Range;
use crate::text::yaml::Node;

/// OLM looks these up by their exact spelling.
const CASED: [&str; 5] = [
    "olm.skipRange",
    "olm.operatorGroup",
    "olm.operatorNamespace",
    "olm.targetNamespaces",
    "olm.providedAPIs",
];

/// A CSV's name ends up in labels.
pub fn identity(bundle: &Bundle, out: &mut Vec<Finding>) {
    for (what, path) in [
        ("the CSV's name", "metadata.name"),
        ("`replaces`", "spec.replaces"),
    ] {
        let name = bundle.csv.at(path).str();
        let is_valid = names::is_subdomain(name) && names::is_label_value(name);
        if !name.is_empty() && !is_valid {
            out.push(say::name_invalid(
                bundle.csv.pos_of(path),
                what,
                name,
                say::SHORT_SUBDOMAIN,
            ));
        }
    }
    let replaces = bundle.csv.at("spec.replaces");
    if replaces.str() == bundle.csv.name() {
        out.push(say::replaces_itself(
            replaces.pos.or(bundle.csv.name_pos()),
            replaces.str(),
        ));
    }
}

pub fn annotations(bundle: &Bundle, out: &mut Vec<Finding>) {
    for (key, value) in bundle.csv.at("metadata.annotations").entries() {
        let meant = CASED
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(key) && *known != key);
        out.extend(meant.map(|meant| say::annotation_case(value.pos, key, meant)));
    }
    let range = bundle.csv.annotation("olm.skipRange");
    if !range.is_empty() && range.str().parse::<Range>().is_err() {
        out.push(say::skip_range_unread(
            range.pos.or(bundle.csv.name_pos()),
            range.str(),
        ));
    }
    let properties = bundle.csv.annotation("olm.properties");
    if !properties.is_empty() {
        out.push(match Node::from_json(properties.str()) {
            Ok(list) if list.is_seq() => say::properties_annotation(properties.pos),
            _ => say::csv_value(
                properties.pos,
                "olm.properties",
                properties.str(),
                "a JSON list",
            ),
        });
    }
}

pub fn versions(bundle: &Bundle, out: &mut Vec<Finding>) {
    let (least, pos) = (
        bundle.csv.at("spec.minKubeVersion").str(),
        bundle.csv.pos_of("spec.minKubeVersion"),
    );
    if least.trim().is_empty() {
        out.push(say::no_min_kube_version(pos));
    } else if least.parse::<semver::Version>().is_err() {
        out.push(say::csv_value(
            pos,
            "minKubeVersion",
            least,
            "a whole version such as `1.28.0`",
        ));
    }
    let release = bundle.csv.at("spec.release");
    if release.is_empty() {
        return;
    }
    let ending = format!("-v{}-{}", bundle.csv.version(), release.str());
    if release.str().len() > 20 || semver::Prerelease::new(release.str()).is_err() {
        out.push(say::csv_value(
            release.pos,
            "release",
            release.str(),
            "up to 20 characters, like a pre-release",
        ));
    } else if bundle.csv.name() != format!("{}{ending}", bundle.metadata.package()) {
        let wanted = format!(
            "`{}{ending}`, as `release` is set",
            bundle.metadata.package()
        );
        out.push(say::csv_value(
            bundle.csv.name_pos(),
            "name",
            bundle.csv.name(),
            wanted,
        ));
    }
}

pub fn install_modes(bundle: &Bundle, out: &mut Vec<Finding>) {
    let modes = bundle.csv.at("spec.installModes").items();
    if bundle.csv.install_modes().is_empty() {
        out.push(say::no_install_mode(bundle.csv.pos_of("spec.installModes")));
    }
    for mode in modes
        .iter()
        .filter(|mode| !INSTALL_MODES.contains(&mode["type"].str()))
    {
        out.push(say::install_mode_unknown(
            mode.pos_of("type"),
            mode["type"].str(),
            list(INSTALL_MODES),
        ));
    }
    let repeated = repeats(modes, |&mode| mode["type"].str());
    out.extend(
        repeated.map(|mode| say::install_mode_twice(mode.pos_of("type"), mode["type"].str())),
    );
}

pub fn related_images(bundle: &Bundle, out: &mut Vec<Finding>) {
    for entry in bundle
        .csv
        .related_images()
        .iter()
        .filter(|entry| !crate::model::kube::is_image(entry["image"].str()))
    {
        out.push(say::image_invalid(
            entry.pos_of("image"),
            entry["image"].str(),
        ));
    }
}

pub fn unowned_crds(bundle: &Bundle, out: &mut Vec<Finding>) {
    let owned: HashSet<_> = bundle
        .csv
        .owned()
        .iter()
        .map(|entry| entry["name"].str())
        .collect();
    let unowned = bundle
        .of(Kind::Crd)
        .filter(|object| !owned.contains(object.name()));
    out.extend(unowned.map(|object| say::crd_not_owned(object.name_pos(), object.name())));
}

pub fn owned_crds(bundle: &Bundle, out: &mut Vec<Finding>) {
    let mut defined = HashSet::new();
    for object in bundle.of(Kind::Crd) {
        defined.extend(
            crd::versions(object)
                .iter()
                .map(|version| [object.name(), version.name, crd::kind(object)]),
        );
    }
    for entry in bundle.csv.owned() {
        let key @ [name, version, kind] = ["name", "version", "kind"].map(|key| entry[key].str());
        if !defined.contains(&key) {
            out.push(say::owned_not_shipped(
                entry.pos_of("name"),
                name,
                version,
                kind,
            ));
        }
    }
}

/// OLM turns each entry into a role, which the API server must accept.
pub fn permissions(bundle: &Bundle, out: &mut Vec<Finding>) {
    for rule in bundle
        .csv
        .all_permissions()
        .flat_map(|entry| entry["rules"].items())
    {
        let keys: &[_] = if rule["nonResourceURLs"].is_empty() {
            &["apiGroups", "resources"]
        } else {
            &[]
        };
        let missing = keys.iter().filter(|key| rule[key].is_empty());
        out.extend(missing.map(|key| say::csv_lacks(rule.pos, "this PolicyRule", key)));
    }
    let namespaced = bundle
        .csv
        .permissions()
        .iter()
        .flat_map(|entry| entry["rules"].items());
    let urls = namespaced
        .map(|rule| &rule["nonResourceURLs"])
        .filter(|urls| !urls.is_empty());
    out.extend(urls.map(|urls| say::urls_in_role(urls.pos)));
}
