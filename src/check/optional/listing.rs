//! What OperatorHub asks of an operator's listing.

use email_address::EmailAddress;

use crate::check::Values;
use crate::finding::{Finding, list, nearest, say};
use crate::model::olm::bundle::Bundle;

const CAPABILITIES: [&str; 5] = [
    "Basic Install",
    "Seamless Upgrades",
    "Full Lifecycle",
    "Deep Insights",
    "Auto Pilot",
];

const CATEGORIES: [&str; 16] = [
    "AI/Machine Learning",
    "Application Runtime",
    "Big Data",
    "Cloud Provider",
    "Database",
    "Developer Tools",
    "Integration & Delivery",
    "Logging & Tracing",
    "Modernization & Migration",
    "Monitoring",
    "Networking",
    "Observability",
    "OpenShift Optional",
    "Security",
    "Storage",
    "Streaming & Messaging",
];

const ICON_TYPES: [&str; 4] = ["image/gif", "image/jpeg", "image/png", "image/svg+xml"];

pub fn contacts(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    let spec = &bundle.csv["spec"];
    if spec.at("provider.name").str().trim().is_empty() {
        out.push(say::listing_needs(
            spec.pos_of("provider"),
            "the provider's `name`",
        ));
    }
    for maintainer in spec["maintainers"].items() {
        if maintainer["name"].is_empty()
            || !EmailAddress::is_valid(maintainer["email"].str().trim())
        {
            out.push(say::listing_needs(
                maintainer.pos,
                "a `name` and a valid `email` for each maintainer",
            ));
        }
    }
    for link in spec["links"].items() {
        let url = link["url"].str();
        if link["name"].is_empty() || !(url.starts_with('/') || url::Url::parse(url).is_ok()) {
            out.push(say::listing_needs(
                link.pos,
                "a `name` and a whole `url` for each link",
            ));
        }
    }
}

pub fn icon(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    let pos = bundle.csv.pos_of("spec.icon");
    match bundle.csv.at("spec.icon").items() {
        [] => out.push(say::no_icon(pos)),
        [icon]
            if !icon["base64data"].is_empty() && ICON_TYPES.contains(&icon["mediatype"].str()) => {}
        _ => out.push(say::listing_needs(
            pos,
            format!(
                "one icon, with `base64data` and a `mediatype` among {}",
                list(ICON_TYPES)
            ),
        )),
    }
}

pub fn version(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    if bundle
        .csv
        .version()
        .cmp_precedence(&semver::Version::new(0, 0, 0))
        .is_eq()
    {
        out.push(say::listing_needs(
            bundle.csv.pos_of("spec.version"),
            "a version other than 0.0.0",
        ));
    }
}

pub fn capabilities(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    let level = bundle.csv.annotation("capabilities");
    if level
        .as_str()
        .is_some_and(|level| !CAPABILITIES.contains(&level))
    {
        out.push(say::listing_unknown(
            level.pos,
            "capability level",
            level.str(),
            choices(level.str(), &CAPABILITIES),
        ));
    }
}

pub fn categories(bundle: &Bundle, values: &Values, out: &mut Vec<Finding>) {
    let known = values
        .categories
        .as_ref()
        .map_or(CATEGORIES.to_vec(), |own| {
            own.iter().map(String::as_str).collect()
        });
    let given = bundle.csv.annotation("categories");
    let names = given
        .as_str()
        .into_iter()
        .flat_map(|names| names.split(','))
        .map(str::trim);
    for name in names.filter(|name| !known.contains(name)) {
        out.push(say::listing_unknown(
            given.pos,
            "category",
            name,
            choices(name, &known),
        ));
    }
}

fn choices(word: &str, known: &[&str]) -> String {
    nearest(word, known.iter().copied()).map_or_else(
        || format!("one of {}", list(known)),
        |meant| format!("`{meant}`"),
    )
}
