//! `catalog add`

use std::path::Path;

use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report, say};
use crate::model::catalog::merge::merge;
use crate::model::catalog::render::{CSV_METADATA, OBJECT, embed_objects, entry};
use crate::model::catalog::{BUNDLE, CHANNEL, PACKAGE, heads, identities, version};
use crate::model::kube::names;
use crate::model::olm::bundle::Bundle;
use crate::store::catalog::folder::{Catalog, Purpose};
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

/// The keys that an edit reads or sets, at the top of an entry and in its lists.
const EDITED_KEYS: [&str; 12] = [
    "defaultChannel",
    "entries",
    "image",
    "name",
    "package",
    "properties",
    "relatedImages",
    "replaces",
    "skipRange",
    "skips",
    "type",
    "value",
];

/// Returns how many files changed. A catalog that OLM could not use is not written.
pub fn add(folder: &Path, bundle: &Bundle, image: &str, report: &mut Report) -> Outcome<usize> {
    let package = bundle.metadata.package();
    if !names::is_dns_label(package) {
        return Err(say::name_invalid(Pos::NONE, "package", package, say::DNS_LABEL).into());
    }
    check_has_version(bundle)?;
    if folder.is_file() {
        return Err(say::cannot_write(
            Pos::NONE,
            folder.display(),
            "a catalog is a folder, and this is a file",
        )
        .into());
    }
    let _turn = disk::take_turn(folder);
    let mut catalog = if folder.exists() {
        Catalog::read(folder, Purpose::Edit, report)?
    } else {
        Catalog::empty(folder)
    };
    let is_other =
        |it: &&Node| it["schema"].str() == BUNDLE && it["name"].str() != bundle.csv.name();
    if let Some(other) = catalog
        .blobs()
        .filter(is_other)
        .find(|it| it["image"].str() == image)
    {
        return Err(say::image_taken(other.pos_of("image"), image, other["name"].str()).into());
    }
    check_editable(&catalog, package)?;
    let mut changes = Vec::new();
    let release = release(&catalog, bundle, image, &mut changes)?;
    catalog.put(declaration(&catalog, bundle, &mut changes))?;
    for channel in bundle.metadata.channels() {
        catalog.put(with_entry(&catalog, bundle, channel, &mut changes))?;
    }
    catalog.put(release)?;
    let mut packages = catalog.packages();
    packages.retain(|name, _| *name == package);
    report.extend(crate::check::catalog::check(&packages));
    // A change is told only if it is made.
    report.stop_on_errors()?;
    report.extend(changes);
    catalog.write(report)
}

fn check_has_version(bundle: &Bundle) -> Result<(), Finding> {
    if bundle.csv.given_version().is_some() {
        return Ok(());
    }
    let cause = "the CSV has no `spec.version`, and a catalog needs each release's version";
    Err(Code::MissingField
        .at(bundle.csv.pos_of("spec"), cause)
        .help("generate the bundle with `--version`"))
}

/// opm matches keys in any case, and refuses two that differ only in that. It also refuses a list that is none.
fn check_editable(catalog: &Catalog, package: &str) -> Result<(), Finding> {
    let names_package = |blob: &&Node| {
        blob.entries()
            .any(|(_, value)| value.as_str() == Some(package))
    };
    let is_known = |blob: &&Node| [PACKAGE, CHANNEL, BUNDLE].contains(&blob["schema"].str());
    for blob in catalog.blobs().filter(is_known).filter(names_package) {
        let lists = ["entries", "properties", "relatedImages"];
        if let Some(key) = lists
            .into_iter()
            .find(|key| !blob[key].is_null() && !blob[key].is_seq())
        {
            return Err(say::wrong_type(
                blob[key].pos,
                key,
                "a list",
                blob[key].type_name(),
            ));
        }
        let items = lists.into_iter().flat_map(|key| blob[key].items());
        for (key, value) in items.chain([blob]).flat_map(Node::entries) {
            if let Some(usual) = EDITED_KEYS
                .iter()
                .find(|usual| usual.eq_ignore_ascii_case(key) && **usual != key)
            {
                let cause = format!(
                    "opm reads `{key}` as `{usual}`, and an edit could give the entry both"
                );
                return Err(Code::Uneditable
                    .at(value.pos, cause)
                    .help(format!("write `{usual}`")));
            }
        }
    }
    Ok(())
}

/// The bundle's entry, laid over the one that the catalog has for it.
fn release(
    catalog: &Catalog,
    bundle: &Bundle,
    image: &str,
    changes: &mut Vec<Finding>,
) -> Result<Node, Finding> {
    let name = bundle.csv.name();
    let mut new = entry(bundle, image)?;
    let Some(old) = catalog.find(BUNDLE, bundle.metadata.package(), name) else {
        return Ok(new);
    };
    if let (Some(before), Some(after)) = (identities(old).next(), identities(&new).next())
        && (before["version"] != after["version"]
            || before["release"].str() != after["release"].str())
    {
        let [before, after] = [before, after]
            .map(|it| format!("{} {}", it["version"].to_text(), it["release"].str()));
        let cause = format!(
            "`{name}` is version {} in the catalog, and {} in the bundle",
            before.trim(),
            after.trim()
        );
        let fix = "give each release a name of its own, as `generate bundle --version` does: clusters upgrade by name";
        return Err(Code::CatalogInvalid.at(old.pos_of("name"), cause).help(fix));
    }
    let has = |kind: &str| {
        old["properties"]
            .items()
            .iter()
            .any(|it| it["type"].str() == kind)
    };
    if has(OBJECT) && !has(CSV_METADATA) {
        embed_objects(&mut new, bundle);
    }
    let merged = merge(old, &new);
    if merged != *old {
        changes.push(say::entry_replaced(old.pos_of("name"), name));
    }
    Ok(merged)
}

/// The newest bundle decides the default channel.
fn declaration(catalog: &Catalog, bundle: &Bundle, changes: &mut Vec<Finding>) -> Node {
    let package = bundle.metadata.package();
    let wanted = bundle.metadata.default_channel();
    let Some(mut blob) = catalog.find(PACKAGE, package, package).cloned() else {
        let icon = bundle
            .csv
            .at("spec.icon")
            .items()
            .iter()
            .find(|icon| !icon["base64data"].is_empty());
        return map! { "schema": PACKAGE, "name": package, "defaultChannel": wanted.or(bundle.metadata.channels().next()), "icon": icon };
    };
    let others = catalog
        .blobs()
        .filter(|it| it["schema"].str() == BUNDLE && it["package"].str() == package);
    let is_newest = others
        .filter_map(version)
        .all(|other| other < bundle.csv.version());
    let current = blob["defaultChannel"].to_text();
    if let Some(channel) = wanted.filter(|channel| is_newest && *channel != current) {
        let cause = format!(
            "the default channel of `{package}` changes from `{current}` to `{channel}`, as the bundle asks"
        );
        changes.push(Code::Changed.at(blob.pos_of("defaultChannel"), cause));
        blob.set("defaultChannel", channel);
    }
    blob
}

fn with_entry(catalog: &Catalog, bundle: &Bundle, name: &str, changes: &mut Vec<Finding>) -> Node {
    let (package, csv) = (bundle.metadata.package(), &bundle.csv);
    let mut channel = catalog
        .find(CHANNEL, package, name)
        .cloned()
        .unwrap_or(map! { "schema": CHANNEL, "package": package, "name": name });
    let mut entries = channel["entries"].items().to_vec();
    let index = entries
        .iter()
        .position(|entry| entry["name"].str() == csv.name());
    let mut entry = index.map_or(map! { "name": csv.name() }, |index| entries[index].clone());

    // An edge that the catalog has already may have been corrected there.
    for (key, value) in csv
        .edges()
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
    {
        if entry[key].is_empty() {
            entry.set(key, value);
        } else if entry[key] != *value {
            changes.push(say::edge_kept(
                entry[key].pos,
                key,
                csv.name(),
                value.to_json(),
            ));
        }
    }
    // A release that names no predecessor would be a second head.
    if let ([head], None) = (&heads(&channel)[..], index)
        && entry["replaces"].is_empty()
        && !entry["skips"].has(head["name"].str())
        && catalog
            .find(BUNDLE, package, head["name"].str())
            .and_then(version)
            .is_some_and(|older| older < csv.version())
    {
        entry.set("replaces", head["name"].str());
        changes.push(say::edge_inferred(
            Pos::NONE,
            csv.name(),
            head["name"].str(),
            name,
        ));
    }
    match index {
        Some(index) => entries[index] = entry,
        None => entries.push(entry),
    }
    channel.set("entries", entries);
    channel
}
