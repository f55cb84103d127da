//! Collects an operator's listing for the preview page: name, icon, description, links and so on.

use serde::Serialize;

use super::icon;
use super::lacks::{Lacks, non_blank};
use super::markdown::safe_url;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::listing::{self, CAPABILITIES, Maintainer};
use crate::model::view::Text;

#[derive(Serialize)]
pub struct Listing<'a> {
    /// The CSV's `spec.displayName`, or else its `metadata.name`.
    title: &'a str,
    package: &'a str,
    version: &'a str,
    icon: Option<String>,
    provider: Option<Link<'a>>,
    summary: Option<&'a str>,
    description: Option<&'a str>,
    /// All capability levels, each marked as reached or not. Empty if the CSV names no valid level.
    levels: Vec<Level>,
    channels: Vec<&'a str>,
    default_channel: Option<&'a str>,
    categories: Vec<&'a str>,
    keywords: Vec<&'a str>,
    links: Vec<Link<'a>>,
    maintainers: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    name: &'a str,
    /// The link's target, or `None` unless it is a valid `http`, `https` or `mailto` URL.
    url: Option<String>,
}

#[derive(Serialize)]
struct Level {
    name: &'static str,
    is_reached: bool,
}

pub fn of<'a>(bundle: &'a Bundle, lacks: &mut Lacks) -> Listing<'a> {
    let csv = bundle.csv();
    let name = lacks.text(csv.display_name(), "display name", "spec.displayName");
    if csv.version().is_none() {
        lacks.add("No version", "spec.version");
    }
    let categories = csv.categories().or_empty().split(',').map(str::trim);
    let categories = categories.filter(|name| !name.is_empty());
    let keywords = csv.keywords().iter().filter_map(non_blank);
    Listing {
        title: name.unwrap_or(csv.object().name()),
        package: bundle.metadata.package(),
        version: csv.version_text().or_empty(),
        icon: icon_of(csv, lacks),
        provider: provider(csv, lacks),
        summary: lacks.text(csv.summary(), "summary", "metadata.annotations.description"),
        description: description(csv, lacks),
        levels: levels(csv, lacks),
        channels: lacks.list(
            bundle.metadata.channels(),
            "channel",
            "metadata/annotations.yaml",
        ),
        default_channel: bundle.metadata.default_channel(),
        categories: lacks.list(categories, "categories", "metadata.annotations.categories"),
        keywords: lacks.list(keywords, "keywords", "spec.keywords"),
        links: links(csv, lacks),
        maintainers: maintainers(csv, lacks),
    }
}

fn icon_of(csv: Csv, lacks: &mut Lacks) -> Option<String> {
    let mut icons = csv.icons().iter();
    let lack = match icons.find(|it| !it.data().is_empty()).map(icon::data_url) {
        Some(Ok(url)) => return Some(url),
        Some(Err(why)) => format!("The icon cannot be shown: {why}"),
        None => "No icon".to_owned(),
    };
    lacks.add(lack, "spec.icon");
    None
}

fn provider<'a>(csv: Csv<'a>, lacks: &mut Lacks) -> Option<Link<'a>> {
    let provider = csv.provider();
    let name = lacks.text(provider.name(), "provider", "spec.provider.name")?;
    let mut url = None;
    if !provider.url().is_empty() {
        url = address(provider.url(), name, "spec.provider.url", lacks);
    }
    Some(Link { name, url })
}

/// Returns the CSV's description untrimmed, because leading indentation matters in Markdown.
fn description<'a>(csv: Csv<'a>, lacks: &mut Lacks) -> Option<&'a str> {
    lacks.text(csv.description(), "description", "spec.description")?;
    csv.description().get()
}

fn levels(csv: Csv, lacks: &mut Lacks) -> Vec<Level> {
    let field = "metadata.annotations.capabilities";
    let Some(given) = lacks.text(csv.capabilities(), "capability level", field) else {
        return Vec::new();
    };
    let Some(reached) = CAPABILITIES.iter().position(|name| *name == given) else {
        lacks.add(format!("`{given}` is not a capability level"), field);
        return Vec::new();
    };

    let mut levels = Vec::new();
    for (index, name) in CAPABILITIES.into_iter().enumerate() {
        let is_reached = index <= reached;
        levels.push(Level { name, is_reached });
    }
    levels
}

fn links<'a>(csv: Csv<'a>, lacks: &mut Lacks) -> Vec<Link<'a>> {
    let mut links = Vec::new();
    for entry in lacks.list(csv.links(), "links", "spec.links") {
        links.push(link(entry, lacks));
    }
    if let Some(repository) = non_blank(csv.repository()) {
        let url = safe_url(repository);
        let name = if url.is_some() {
            "Repository"
        } else {
            repository
        };
        if url.is_none() || links.iter().all(|link| link.url != url) {
            links.push(Link { name, url });
        }
    }
    links
}

fn link<'a>(entry: listing::Link<'a>, lacks: &mut Lacks) -> Link<'a> {
    let name = lacks.text(entry.name(), "name for a link", "spec.links");
    let name = name.unwrap_or(entry.url().or_empty());
    let url = address(entry.url(), name, "spec.links", lacks);
    Link { name, url }
}

fn address(url: Text, owner: &str, field: &'static str, lacks: &mut Lacks) -> Option<String> {
    let given = lacks.text(url, &format!("address for `{owner}`"), field)?;
    let url = safe_url(given);
    if url.is_none() {
        lacks.add(format!("`{given}` is not a whole web address"), field);
    }
    url
}

fn maintainers<'a>(csv: Csv<'a>, lacks: &mut Lacks) -> Vec<Link<'a>> {
    let entries = lacks.list(csv.maintainers(), "maintainers", "spec.maintainers");
    entries
        .into_iter()
        .map(|it| maintainer(it, lacks))
        .collect()
}

fn maintainer<'a>(entry: Maintainer<'a>, lacks: &mut Lacks) -> Link<'a> {
    let name = lacks.text(entry.name(), "name for a maintainer", "spec.maintainers");
    let email = lacks.text(entry.email(), "email for a maintainer", "spec.maintainers");
    Link {
        name: name.or(email).unwrap_or_default(),
        url: email.and_then(|email| safe_url(&format!("mailto:{email}"))),
    }
}
