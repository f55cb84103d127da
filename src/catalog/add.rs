//! `catalog add`

use std::path::Path;

use super::{BUNDLE, CHANNEL, Catalog, PACKAGE, entry, heads, rules, version};
use crate::bundle::Bundle;
use crate::finding::{Outcome, Report, say};
use crate::manifest::names;
use crate::source::Pos;
use crate::yaml::{Node, map};

/// Returns how many files changed. A catalog that OLM could not use is not written.
pub fn add(folder: &Path, bundle: &Bundle, image: &str, report: &mut Report) -> Outcome<usize> {
    let package = bundle.metadata.package();
    if !names::is_dns_label(package) {
        return Err(say::name_invalid(Pos::NONE, "package", package, say::DNS_LABEL).into());
    }
    let _turn = crate::disk::take_turn(folder);
    let mut catalog = if folder.exists() { Catalog::read(folder, report)? } else { Catalog::empty(folder) };
    let is_other = |it: &&Node| it["schema"].str() == BUNDLE && it["name"].str() != bundle.csv.name();
    if let Some(other) = catalog.blobs().filter(is_other).find(|it| it["image"].str() == image) {
        return Err(say::image_taken(other.pos_of("image"), image, other["name"].str()).into());
    }
    catalog.put(declaration(&catalog, bundle));
    for channel in bundle.metadata.channels() {
        catalog.put(with_entry(&catalog, bundle, channel, report));
    }
    let mut blob = entry(bundle, image)?;
    if let Some(old) = catalog.find(BUNDLE, package, bundle.csv.name()) {
        keep_additions(old, &mut blob);
        report.extend((*old != blob).then(|| say::entry_replaced(old.pos_of("name"), bundle.csv.name())));
    }
    catalog.put(blob);
    let mut packages = catalog.packages();
    packages.retain(|name, _| *name == package);
    report.extend(rules::check(&packages));
    report.extend(catalog.lost_comments().map(say::comments_lost));
    report.stop_on_errors()?;
    Ok(catalog.write()?)
}

/// The newest bundle decides the default channel.
fn declaration(catalog: &Catalog, bundle: &Bundle) -> Node {
    let (package, wanted) = (bundle.metadata.package(), bundle.metadata.default_channel());
    let Some(mut blob) = catalog.find(PACKAGE, package, package).cloned() else {
        let icon = bundle.csv.at("spec.icon").items().iter().find(|icon| !icon["base64data"].is_empty());
        return map! { "schema": PACKAGE, "name": package, "defaultChannel": wanted.or(bundle.metadata.channels().next()), "icon": icon };
    };
    let others = catalog.blobs().filter(|it| it["schema"].str() == BUNDLE && it["package"].str() == package);
    if let Some(channel) = wanted.filter(|_| others.filter_map(version).all(|other| other < bundle.csv.version())) {
        blob.set("defaultChannel", channel);
    }
    blob
}

fn with_entry(catalog: &Catalog, bundle: &Bundle, name: &str, report: &mut Report) -> Node {
    let (package, csv) = (bundle.metadata.package(), &bundle.csv);
    let mut channel = catalog
        .find(CHANNEL, package, name)
        .cloned()
        .unwrap_or(map! { "schema": CHANNEL, "package": package, "name": name });
    let mut entries = channel["entries"].items().to_vec();
    let index = entries.iter().position(|entry| entry["name"].str() == csv.name());
    let mut entry = index.map_or(map! { "name": csv.name() }, |index| entries[index].clone());

    // An edge that the catalog has already may have been corrected there.
    for (key, value) in csv.edges().into_iter().filter(|(_, value)| !value.is_empty()) {
        if entry[key].is_empty() {
            entry.set(key, value);
        } else if entry[key] != *value {
            report.add(say::edge_kept(entry[key].pos, key, csv.name(), value.to_json()));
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
        report.add(say::edge_inferred(Pos::NONE, csv.name(), head["name"].str(), name));
    }
    match index {
        Some(index) => entries[index] = entry,
        None => entries.push(entry),
    }
    channel.set("entries", entries);
    channel
}

/// Keys and kinds of property that we do not write are someone else's.
fn keep_additions(old: &Node, new: &mut Node) {
    let ours =
        [PACKAGE, "olm.package.required", "olm.gvk", "olm.gvk.required", "olm.csv.metadata", "olm.bundle.object"];
    let own = new["properties"].items();
    let is_foreign = |property: &&Node| {
        !ours.contains(&property["type"].str()) && own.iter().all(|it| it["type"] != property["type"])
    };
    let all: Vec<_> = own.iter().chain(old["properties"].items().iter().filter(is_foreign)).cloned().collect();
    let is_reordered =
        all.len() == old["properties"].items().len() && all.iter().all(|it| old["properties"].items().contains(it));
    new.set("properties", if is_reordered { old["properties"].clone() } else { all.into() });
    *new = old.entries().chain(new.entries()).collect();
}
