//! What `opm validate` asks of a catalog.

use std::collections::{HashMap, HashSet};

use std::path::Path;

use super::repeats;
use crate::finding::{Finding, Outcome, Report, list, say};
use crate::model::catalog::{
    BUNDLE, CHANNEL, PACKAGE, Package, Packages, heads, identities, version,
};
use crate::model::kube::names;
use crate::model::olm::range::Range;
use crate::store::catalog::folder::{Catalog, Purpose};
use crate::text::source::Pos;
use crate::text::yaml::Node;

type Rule = fn(&str, &Package, &mut Vec<Finding>);

const RULES: &[Rule] = &[
    declaration,
    duplicates,
    bundles,
    entries,
    graphs,
    deprecations,
];

/// Returns how many packages the catalog has.
pub fn validate(folder: &Path, report: &mut Report) -> Outcome<usize> {
    let catalog = Catalog::read(folder, Purpose::Validate, report)?;
    let packages = catalog.packages();
    report.extend(check(&packages));
    report.extend(
        packages
            .is_empty()
            .then(|| say::catalog_empty(Pos::NONE, folder.display())),
    );
    report.stop_on_errors().map(|()| packages.len())
}

pub fn check(packages: &Packages) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, package) in packages {
        RULES
            .iter()
            .for_each(|rule| rule(name, package, &mut findings));
    }
    findings
}

fn name_of(blob: &Node) -> &str {
    blob["name"].str()
}

fn declaration(name: &str, package: &Package, out: &mut Vec<Finding>) {
    let Some(declared) = package.declarations.first() else {
        let first = package
            .channels
            .iter()
            .chain(&package.bundles)
            .chain(&package.deprecations)
            .next();
        return out.extend(first.map(|blob| say::package_undeclared(blob.pos_of("package"), name)));
    };
    if !names::is_dns_label(name) {
        out.push(say::name_invalid(
            declared.pos_of("name"),
            "package",
            name,
            say::DNS_LABEL,
        ));
    }
    let channels = package.channels.iter().map(|channel| name_of(channel));
    if !channels
        .clone()
        .any(|channel| channel == declared["defaultChannel"].str())
    {
        out.push(say::no_default_channel(
            declared.pos_of("defaultChannel"),
            declared["defaultChannel"].str(),
            name,
            list(channels),
        ));
    }
}

fn duplicates(_: &str, package: &Package, out: &mut Vec<Finding>) {
    for (what, blobs) in [
        ("package", &package.declarations),
        ("channel", &package.channels),
        ("bundle", &package.bundles),
    ] {
        out.extend(
            repeats(blobs, |&&blob| name_of(blob))
                .map(|blob| say::catalog_repeats(blob.pos_of("name"), what, name_of(blob))),
        );
        out.extend(
            blobs
                .iter()
                .filter(|blob| name_of(blob).is_empty())
                .map(|blob| say::catalog_lacks(blob.pos, what, "", "a `name`")),
        );
    }
    for channel in &package.channels {
        let repeated = repeats(channel["entries"].items(), |&entry| name_of(entry));
        out.extend(
            repeated
                .map(|entry| say::catalog_repeats(entry.pos_of("name"), "entry", name_of(entry))),
        );
    }
    let releases = package.bundles.iter().filter_map(|bundle| {
        Some((
            version(bundle)?,
            identities(bundle).next()?["release"].str(),
            bundle,
        ))
    });
    let repeated = repeats(releases, |(version, release, _)| {
        (version.clone(), *release)
    });
    out.extend(repeated.map(|(version, _, bundle)| {
        say::catalog_repeats(bundle.pos_of("name"), "version", version)
    }));
}

fn bundles(name: &str, package: &Package, out: &mut Vec<Finding>) {
    let listed: HashSet<_> = package
        .channels
        .iter()
        .flat_map(|channel| channel["entries"].items())
        .map(name_of)
        .collect();
    for bundle in &package.bundles {
        let mut need = |holds: bool, what: &str| {
            out.extend((!holds).then(|| {
                say::catalog_lacks(bundle.pos_of("name"), "bundle", name_of(bundle), what)
            }))
        };
        let is_named = matches!(identities(bundle).collect::<Vec<_>>()[..], [only] if only["packageName"].str() == name);
        need(
            is_named && version(bundle).is_some(),
            "exactly one `olm.package` property, with its package's name and a version",
        );
        let properties = bundle["properties"].items();
        need(
            properties
                .iter()
                .all(|it| !it["type"].is_empty() && !it["value"].is_null()),
            "a `type` and a `value` in each property",
        );
        need(
            !bundle["image"].is_empty()
                || properties
                    .iter()
                    .any(|it| it["type"].str() == "olm.bundle.object"),
            "an `image`",
        );
        need(listed.contains(name_of(bundle)), "an entry in a channel");
    }
}

fn entries(_: &str, package: &Package, out: &mut Vec<Finding>) {
    let known: HashSet<_> = package
        .bundles
        .iter()
        .map(|bundle| name_of(bundle))
        .collect();
    for entry in package
        .channels
        .iter()
        .flat_map(|channel| channel["entries"].items())
    {
        if !known.contains(name_of(entry)) {
            out.push(say::bundle_missing(entry.pos_of("name"), name_of(entry)));
        }
        if !entry["skipRange"].is_empty() && entry["skipRange"].str().parse::<Range>().is_err() {
            out.push(say::catalog_lacks(
                entry.pos_of("skipRange"),
                "entry",
                name_of(entry),
                "a `skipRange` of whole versions, like `>=1.0.0 <1.2.3`",
            ));
        }
    }
}

/// From the one head, `replaces` must lead to every entry that is not skipped, and to none twice.
fn graphs(_: &str, package: &Package, out: &mut Vec<Finding>) {
    for channel in &package.channels {
        let (name, pos, entries) = (
            name_of(channel),
            channel.pos_of("name"),
            channel["entries"].items(),
        );
        let by_name: HashMap<_, _> = entries
            .iter()
            .map(|entry| (name_of(entry), entry))
            .collect();
        let head = match heads(channel)[..] {
            [head] => head,
            _ if entries.is_empty() => {
                out.push(say::catalog_lacks(pos, "channel", name, "an entry"));
                continue;
            }
            ref heads => {
                let names = list(heads.iter().map(|head| name_of(head)));
                out.push(if heads.is_empty() {
                    say::channel_cycle(pos, name, list(entries.iter().map(name_of)))
                } else {
                    let is_absent = |head: &&&Node| {
                        !head["replaces"].is_empty()
                            && !by_name.contains_key(head["replaces"].str())
                    };
                    let note = |head: &&Node| {
                        say::replaces_absent(
                            head["replaces"].pos,
                            name_of(head),
                            head["replaces"].str(),
                        )
                    };
                    say::channel_heads(pos, name, names)
                        .with(heads.iter().filter(is_absent).map(note))
                });
                continue;
            }
        };
        let skipped: HashSet<_> = entries
            .iter()
            .flat_map(|entry| entry["skips"].strs())
            .collect();
        let mut chain = indexmap::IndexSet::from([name_of(head)]);
        let mut next = head["replaces"].str();
        while let Some(entry) = by_name.get(next).filter(|_| !skipped.contains(next)) {
            if let (start, false) = chain.insert_full(next) {
                out.push(say::channel_cycle(pos, name, list(&chain[start..])));
                break;
            }
            next = entry["replaces"].str();
        }
        let stranded: Vec<_> = entries
            .iter()
            .map(name_of)
            .filter(|entry| !chain.contains(entry) && !skipped.contains(entry))
            .collect();
        out.extend((!stranded.is_empty()).then(|| say::channel_strands(pos, name, list(stranded))));
    }
}

fn deprecations(_: &str, package: &Package, out: &mut Vec<Finding>) {
    let channels: HashSet<_> = package
        .channels
        .iter()
        .map(|channel| name_of(channel))
        .collect();
    let bundles: HashSet<_> = package
        .bundles
        .iter()
        .map(|bundle| name_of(bundle))
        .collect();
    for entry in package
        .deprecations
        .iter()
        .flat_map(|blob| blob["entries"].items())
    {
        let (reference, target) = (&entry["reference"], name_of(&entry["reference"]));
        let exists = match reference["schema"].str() {
            PACKAGE => target.is_empty(),
            CHANNEL => channels.contains(target),
            BUNDLE => bundles.contains(target),
            _ => false,
        };
        if !exists || entry["message"].is_empty() {
            out.push(say::catalog_lacks(
                entry.pos,
                "deprecation",
                target,
                "a `message`, and a `reference` to something in its package",
            ));
        }
    }
}
