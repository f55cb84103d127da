//! Puts a chart's fields into the form that a CSV has for them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexMap;

use crate::model::helm::chart::ChartFile;
use crate::model::helm::kube_range;
use crate::model::olm::base::{NewIcon, NewMaintainer};
use crate::model::olm::draft::Part;
use crate::model::olm::listing::{ICON_TYPES, Link, Maintainer, new_link};
use crate::model::view::Text;
use crate::project::display_name::display_name;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Each value has the position of the field that it came from.
pub fn parts(chart: ChartFile, hub_links: &[Node], hub_maintainers: &[Node]) -> Vec<(Part, Node)> {
    let mut parts = Vec::new();
    let mut add = |part, pos: Pos, mut value: Node| {
        if !value.is_empty() {
            value.place_all(pos);
            parts.push((part, value));
        }
    };

    // A chart names no vendor, so the project stands for one.
    let title = display_name(&chart.name().node().to_text());
    let provider = new_link(&title, trimmed(chart.home()));
    add(Part::Provider, chart.name().pos(), provider);
    add(Part::DisplayName, chart.name().pos(), title.into());

    let description = chart.description();
    add(
        Part::Description,
        description.pos(),
        trimmed(description).into(),
    );
    add(
        Part::Keywords,
        chart.keywords().pos(),
        keywords(chart).into(),
    );
    add(
        Part::Links,
        chart.home().pos(),
        links(chart, hub_links).into(),
    );
    let people = maintainers(chart, hub_maintainers);
    add(Part::Maintainers, chart.maintainers().pos(), people.into());
    let icon = embedded_icon(chart.icon()).map(|icon| vec![icon]);
    add(Part::Icon, chart.icon().pos(), icon.into());

    let range = chart.kube_range();
    let oldest = kube_range::oldest(&range.node().to_text());
    add(
        Part::MinKubeVersion,
        range.pos(),
        oldest.map(|it| it.to_string()).into(),
    );

    // Artifact Hub takes the level in any case.
    let level = trimmed(chart.capabilities()).map(|level| display_name(&level.to_lowercase()));
    add(Part::Capabilities, chart.capabilities().pos(), level.into());
    add(
        Part::Categories,
        chart.category().pos(),
        chart.operator_hub_category().into(),
    );
    parts
}

fn trimmed(text: Text<'_>) -> Option<&str> {
    Some(text.get()?.trim()).filter(|text| !text.is_empty())
}

/// Helm reads a number as its text.
fn keywords(chart: ChartFile) -> Vec<String> {
    let words = chart.keywords().node().items().iter();
    let scalars = words.filter(|word| !word.is_empty() && !word.is_map() && !word.is_seq());
    scalars.map(Node::to_text).collect()
}

/// One for each address. Artifact Hub's name for it wins.
fn links(chart: ChartFile, hub_links: &[Node]) -> Vec<Node> {
    let mut names = IndexMap::new();
    if let Some(url) = trimmed(chart.home()) {
        names.insert(url, "Home");
    }
    for url in chart.sources().iter().filter_map(trimmed) {
        names.entry(url).or_insert("Source");
    }
    for link in hub_links.iter().map(Link::of) {
        if let Some(url) = trimmed(link.url()) {
            names.insert(url, trimmed(link.name()).unwrap_or(url));
        }
    }

    let entries = names.into_iter();
    entries
        .map(|(url, name)| new_link(name, Some(url)))
        .collect()
}

/// Artifact Hub's entry replaces the chart's with the same email address.
fn maintainers<'a>(chart: ChartFile<'a>, hub_maintainers: &'a [Node]) -> Vec<NewMaintainer<'a>> {
    let mut people = IndexMap::new();
    let of_hub = hub_maintainers.iter().map(Maintainer::of);
    for maintainer in chart.maintainers().iter().chain(of_hub) {
        let email = trimmed(maintainer.email());
        if let Some(name) = trimmed(maintainer.name()).or(email) {
            people.insert(email.unwrap_or(name), NewMaintainer { name, email });
        }
    }
    people.into_values().collect()
}

/// The image in a `data:` URL. Any other URL would take the network.
fn embedded_icon(url: Text) -> Option<NewIcon> {
    let content = trimmed(url)?.strip_prefix("data:")?;
    let (named_type, encoded) = content.split_once(";base64,")?;
    let media_type = ICON_TYPES.into_iter().find(|known| *known == named_type)?;
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    Some(NewIcon { bytes, media_type })
}
