//! Checks the entries and the upgrade graph of each channel in a catalog package.

use super::lacks;
use super::names::names_of_several_versions;
use crate::finding::{Code, Finding, list};
use crate::model::catalog::{Channel, Entry, Graph, Package};
use crate::model::olm::range::Range;
use crate::model::view::Text;

pub fn check_entries_have_releases(package: &Package, out: &mut Vec<Finding>) {
    let releases = package.release_names();
    for entry in package.entries() {
        let name = entry.name();
        if !releases.contains(&name) {
            let cause = format!("a channel lists `{name}`, which has no `olm.bundle` entry");
            let fix = "add that bundle, or remove it from the channel";
            out.push(Code::CatalogGraph.at(name, cause).help(fix));
        }
    }
}

pub fn check_skips(package: &Package, out: &mut Vec<Finding>) {
    for entry in package.entries() {
        for skipped in entry.skips().iter().filter(|it| it.is_empty()) {
            let cause = format!("entry `{}` has an empty name in `skips`", entry.name());
            out.push(Code::CatalogInvalid.at(skipped, cause).help("remove it"));
        }
    }
}

pub fn check_skip_ranges(package: &Package, out: &mut Vec<Finding>) {
    for entry in package.entries() {
        let range = entry.skip_range();
        if !range.is_empty() && range.or_empty().parse::<Range>().is_err() {
            let needed = "a `skipRange` of whole versions, like `>=1.0.0 <1.2.3`";
            out.push(lacks(range, "entry", entry.name(), needed));
        }
    }
}

/// Checks that each channel has one head (latest entry), and that following `replaces` from the
/// head reaches every entry that is not skipped, without a cycle.
pub fn check_graphs(package: &Package, out: &mut Vec<Finding>) {
    let shared = names_of_several_versions(package);
    for &channel in &package.channels {
        // A name that stands for several versions shows up as a cycle or as a second head.
        if channel
            .entries()
            .iter()
            .any(|it| shared.contains(&it.name()))
        {
            continue;
        }
        if channel.entries().first().is_none() {
            out.push(lacks(channel.name(), "channel", channel.name(), "an entry"));
            continue;
        }
        let graph = Graph::of(channel);
        match graph.heads()[..] {
            [] => out.push(cycle(channel, channel.entries().iter().map(Entry::name))),
            [head] => check_chain(channel, &graph, head, out),
            _ => out.push(several_heads(channel, &graph)),
        }
    }
}

fn check_chain<'a>(channel: Channel, graph: &Graph<'a>, head: Entry<'a>, out: &mut Vec<Finding>) {
    let chain = graph.replaces_chain(head);
    if let Some(names) = chain.cycle() {
        out.push(cycle(channel, names));
    }
    let stranded = graph.stranded(&chain);
    if !stranded.is_empty() {
        out.push(no_way_to_head(channel, &stranded));
    }
}

fn cycle<'a>(channel: Channel, entries: impl IntoIterator<Item = Text<'a>>) -> Finding {
    let name = channel.name();
    let cause = format!("channel `{name}` has a cycle among {}", list(entries));
    Code::CatalogGraph
        .at(name, cause)
        .help("let each release replace only an older one")
}

fn no_way_to_head(channel: Channel, stranded: &[Text]) -> Finding {
    let name = channel.name();
    let entries = list(stranded);
    let cause = format!("in channel `{name}`, no upgrade leads from {entries} to the head");
    Code::CatalogGraph
        .at(name, cause)
        .help("have a later release replace or skip them")
}

fn several_heads(channel: Channel, graph: &Graph) -> Finding {
    let name = channel.name();
    let heads = graph.heads();
    let cause = format!(
        "channel `{name}` has several heads, {}, so OLM cannot tell which is the latest",
        list(heads.iter().map(|head| head.name()))
    );
    let mut finding = Code::CatalogGraph
        .at(name, cause)
        .help("make the latest replace or skip the others, and add releases oldest first");

    for head in heads {
        let newer = head.name();
        let older = head.replaces();
        if !older.is_empty() && !graph.contains(older) {
            let text = format!("`{newer}` replaces `{older}`, which is not in this channel");
            finding = finding.note(older, text);
        }
    }
    finding
}
