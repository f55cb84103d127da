//! The release as a whole: how it is installed, what else it holds, and whether OLM can get to it.

use std::collections::BTreeSet;

use super::essence::{differing, essence};
use super::{Changes, Level, Rule, paired};
use crate::finding::list;
use crate::model::kube::Kind;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::{BUILDER_ANNOTATION, BUILDER_LABEL};
use crate::model::olm::range::Range;
use crate::text::yaml::Node;

const SUBJECT: &str = "The release";

pub fn install_modes(old: &Bundle, new: &Bundle, out: &mut Changes) {
    for (mode, pair) in paired(old.csv.install_modes(), new.csv.install_modes(), |&mode| {
        mode
    }) {
        match pair {
            (_, None) => out.add(
                Level::Breaking,
                Rule::InstallModeDropped,
                SUBJECT,
                format!("no longer supports `{mode}`"),
            ),
            (None, _) => out.add(
                Level::Info,
                Rule::InstallModeAdded,
                SUBJECT,
                format!("now supports `{mode}`"),
            ),
            _ => {}
        }
    }
}

pub fn related_images(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let [before, after] = [old, new].map(|it| {
        it.csv
            .related_images()
            .iter()
            .map(|it| it["image"].str())
            .collect::<BTreeSet<_>>()
    });
    for image in after.difference(&before) {
        out.add(
            Level::Review,
            Rule::ImageChanged,
            "Related images",
            format!("`{image}` is new"),
        );
    }
    for image in before.difference(&after) {
        out.add(
            Level::Info,
            Rule::ImageRemoved,
            "Related images",
            format!("`{image}` is removed"),
        );
    }
}

/// The rest of the CSV and the metadata, by name only.
pub fn listing(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let compared = [
        "install",
        "installModes",
        "webhookdefinitions",
        "version",
        "alm-examples",
        "createdAt",
        BUILDER_ANNOTATION,
        BUILDER_LABEL,
    ];
    let mut keys = ["spec", "metadata.annotations", "metadata.labels"]
        .map(|path| differing(old.csv.at(path), new.csv.at(path)))
        .concat();
    keys.extend(differing(
        &old.metadata.annotations,
        &new.metadata.annotations,
    ));
    keys.retain(|key| !compared.contains(key));
    let parts = |bundle: &Bundle| {
        let examples = Node::from_json(bundle.csv.examples().str()).unwrap_or_default();
        [
            examples,
            bundle.metadata.dependencies.clone().into(),
            bundle.metadata.properties.clone().into(),
        ]
        .map(|part| essence(&part))
    };
    let named = ["alm-examples", "dependencies", "properties"]
        .into_iter()
        .zip(parts(old).into_iter().zip(parts(new)));
    keys.extend(
        named
            .filter(|(_, (old, new))| old != new)
            .map(|(name, _)| name),
    );
    if !keys.is_empty() {
        out.add(
            Level::Info,
            Rule::ListingChanged,
            SUBJECT,
            format!("changes {}", list(keys)),
        );
    }
}

/// By name only, so that no Secret's data is shown.
pub fn manifests(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let [before, after] = [old, new].map(|bundle| {
        bundle
            .manifests
            .iter()
            .filter(|object| object.kind != Kind::Crd)
    });
    let roles: BTreeSet<_> = new
        .manifests
        .iter()
        .filter(|it| it.kind.is_role())
        .map(|it| it.name())
        .collect();
    for (name, pair) in paired(before, after, |object| object.to_string()) {
        let (level, object, text) = match pair {
            (Some(before), Some(after)) if essence(before) == essence(after) => continue,
            (Some(_), Some(after)) => (Level::Info, Some(after), "changes"),
            (None, after) => (Level::Info, after, "is new"),
            (_, None) => (Level::Info, None, "is removed"),
        };
        // The rules of a role that is not in the bundle are unknown, and may be any.
        match object
            .filter(|it| it.kind.is_binding())
            .map(|it| it.at("roleRef.name").str())
            .filter(|role| !roles.contains(role))
        {
            Some(role) => out.add(
                Level::Review,
                Rule::PermissionGained,
                "Other manifests",
                format!("{name} {text}, and grants `{role}`"),
            ),
            None => out.add(
                level,
                Rule::ManifestChanged,
                "Other manifests",
                format!("{name} {text}"),
            ),
        }
    }
}

pub fn succession(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let (before, after) = (old.csv.version(), new.csv.version());
    if out.0.is_empty() && before == after && old.csv.name() == new.csv.name() {
        return;
    }
    let [from, to] = [old, new].map(|bundle| bundle.metadata.package());
    if from != to && !from.is_empty() && !to.is_empty() {
        out.add(
            Level::Breaking,
            Rule::PackageChanged,
            SUBJECT,
            format!("is of package `{to}`, and OLM upgrades `{from}` only within itself"),
        );
    }
    let release = |bundle: &Bundle| {
        semver::Prerelease::new(bundle.csv.at("spec.release").str())
            .ok()
            .filter(|it| !it.is_empty())
    };
    if after
        .cmp_precedence(&before)
        .then(release(new).cmp(&release(old)))
        .is_le()
    {
        out.add(
            Level::Breaking,
            Rule::VersionNotRaised,
            SUBJECT,
            format!("version {after} is not above {before}"),
        );
    } else {
        out.add(
            Level::Info,
            Rule::VersionRaised,
            SUBJECT,
            format!("goes from {before} to {after}"),
        );
    }
    let edges = new.csv.edges();
    let [(_, replaces), (_, skips), (_, range)] = edges;
    let reaches = replaces.str() == old.csv.name()
        || skips.has(old.csv.name())
        || range
            .str()
            .parse()
            .is_ok_and(|range: Range| range.contains(&before));
    let set: Vec<_> = edges
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| format!("{key}: {}", value.to_json().replace('"', "")))
        .collect();
    if !set.is_empty() && !reaches {
        out.add(
            Level::Breaking,
            Rule::OldNotReached,
            SUBJECT,
            format!("`{}` is not reached by {}", old.csv.name(), list(set)),
        );
    }
}
