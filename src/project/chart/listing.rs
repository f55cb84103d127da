//! Converts the metadata in a Helm `Chart.yaml` to CSV fields such as links and maintainers.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use email_address::EmailAddress;
use indexmap::IndexMap;

use crate::finding::{Code, Finding, choices};
use crate::model::helm::chart::ChartFile;
use crate::model::helm::kube_range;
use crate::model::olm::base::{NewIcon, NewMaintainer};
use crate::model::olm::draft::Part;
use crate::model::olm::listing::{
    CAPABILITIES, ICON_TYPES, Link, Maintainer, is_whole_url, new_link,
};
use crate::model::view::Text;
use crate::project::display_name::display_name;
use crate::text::source::{Placed, Pos};
use crate::text::yaml::Node;

#[derive(Debug)]
pub struct Listing {
    /// The CSV fields that the chart provides. Each value has its position in `Chart.yaml`.
    pub parts: Vec<(Part, Node)>,
    /// A finding for each chart value that is left out because OperatorHub would reject it.
    pub refused: Vec<(Part, Finding)>,
}

pub fn read(chart: ChartFile, hub_links: &[Node], hub_maintainers: &[Node]) -> Listing {
    let mut refused = Vec::new();
    let mut parts = Vec::new();
    let mut add = |part, pos: Pos, mut value: Node| {
        if !value.is_empty() {
            value.place_all(pos);
            parts.push((part, value));
        }
    };

    // `Chart.yaml` has no vendor field, so use the chart's name as the CSV's provider.
    let title = display_name(&chart.name().node().to_text());
    let provider = new_link(&title, trimmed(chart.home()).filter(|it| is_whole_url(it)));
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
        links(chart, hub_links, &mut refused).into(),
    );
    let people = maintainers(chart, hub_maintainers, &mut refused);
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

    let level = capability_level(chart.capabilities(), &mut refused);
    add(Part::Capabilities, chart.capabilities().pos(), level.into());
    add(
        Part::Categories,
        chart.category().pos(),
        chart.operator_hub_category().into(),
    );
    Listing { parts, refused }
}

fn left_out(place: impl Placed, what: &str, fix: impl Into<String>) -> Finding {
    let cause = format!("{what} is left out of the listing, as a hub would refuse it");
    Code::ChartIgnored.at(place, cause).help(fix)
}

/// Parses the operator's capability level. Case is ignored, as it is by Artifact Hub.
fn capability_level(text: Text, refused: &mut Vec<(Part, Finding)>) -> Option<&'static str> {
    let written = trimmed(text)?;
    let mut levels = CAPABILITIES.into_iter();
    let level = levels.find(|level| level.eq_ignore_ascii_case(written));
    if level.is_none() {
        let what = format!("the capability level `{written}`");
        let fix = format!("write {}", choices(CAPABILITIES));
        refused.push((Part::Capabilities, left_out(text, &what, fix)));
    }
    level
}

fn trimmed(text: Text<'_>) -> Option<&str> {
    Some(text.get()?.trim()).filter(|text| !text.is_empty())
}

/// Returns the chart's keywords. Numbers are converted to strings, as Helm does.
fn keywords(chart: ChartFile) -> Vec<String> {
    let words = chart.keywords().node().items().iter();
    let scalars = words.filter(|word| !word.is_empty() && !word.is_map() && !word.is_seq());
    scalars.map(Node::to_text).collect()
}

/// Returns one CSV link for each distinct URL, preferring the name in Artifact Hub's annotation.
fn links(chart: ChartFile, hub_links: &[Node], refused: &mut Vec<(Part, Finding)>) -> Vec<Node> {
    let mut whole_url = |text: Text| {
        let url = trimmed(text)?.to_owned();
        if is_whole_url(&url) {
            return Some(url);
        }
        let fix = "write a whole URL, such as `https://example.com`";
        refused.push((
            Part::Links,
            left_out(text, &format!("the link `{url}`"), fix),
        ));
        None
    };

    let mut names = IndexMap::new();
    if let Some(url) = whole_url(chart.home()) {
        names.insert(url, Some("Home"));
    }
    for url in chart.sources().iter().filter_map(&mut whole_url) {
        names.entry(url).or_insert(Some("Source"));
    }
    for link in hub_links.iter().map(Link::of) {
        if let Some(url) = whole_url(link.url()) {
            names.insert(url, trimmed(link.name()));
        }
    }

    let entries = names.iter();
    entries
        .map(|(url, name)| new_link(name.unwrap_or(url), Some(url)))
        .collect()
}

/// Returns the maintainers. Artifact Hub's annotation overrides a chart entry with the same email.
fn maintainers<'a>(
    chart: ChartFile<'a>,
    hub_maintainers: &'a [Node],
    refused: &mut Vec<(Part, Finding)>,
) -> Vec<NewMaintainer<'a>> {
    let mut people = IndexMap::new();
    let of_hub = hub_maintainers.iter().map(Maintainer::of);
    for maintainer in chart.maintainers().iter().chain(of_hub) {
        let email = trimmed(maintainer.email());
        let Some(name) = trimmed(maintainer.name()).or(email) else {
            continue;
        };
        if email.is_some_and(EmailAddress::is_valid) {
            people.insert(email, NewMaintainer { name, email });
        } else {
            let what = format!("maintainer `{name}`, who has no valid `email`,");
            let fix = "add the address, or list the maintainers in a base CSV";
            refused.push((Part::Maintainers, left_out(maintainer, &what, fix)));
        }
    }
    people.into_values().collect()
}

/// Decodes an icon from a `data:` URL. Other URLs are ignored, as they would need a download.
fn embedded_icon(url: Text) -> Option<NewIcon> {
    let content = trimmed(url)?.strip_prefix("data:")?;
    let (named_type, encoded) = content.split_once(";base64,")?;
    let media_type = ICON_TYPES.into_iter().find(|known| *known == named_type)?;
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    Some(NewIcon { bytes, media_type })
}
