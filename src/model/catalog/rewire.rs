//! Adds or removes a channel entry, and adjusts edges so that all releases can upgrade to the head.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::edit::{set_edge, with_entries, with_entry};
use super::{Channel, Edge, Entry, Graph, Ranks};
use crate::model::olm::range::Range;
use crate::text::yaml::Node;

/// The result of `insert`: the updated channel, and how the new entry was linked into it.
#[derive(Debug)]
pub struct Inserted {
    pub channel: Node,
    pub place: Place,
}

#[derive(Debug)]
pub enum Place {
    /// The entry was added with the edges that it came with, and no edge was added or changed.
    AsStated,
    /// The entry had no `replaces`, so it now replaces the previous head.
    After { head: String },
    /// The entry is a backport, so the newer release `heir` now replaces or skips it.
    Before { heir: String, edge: Edge },
}

/// Adds `entry` to a channel. If the channel has one head and no edge links the entry in yet, a
/// backport goes below a newer release, and any other entry without `replaces` replaces the head.
pub fn insert(channel: Channel, mut entry: Node, ranks: &Ranks) -> Inserted {
    let line = Graph::of(channel).installable();
    let stated = Entry::of(&entry);
    let name = stated.name().or_empty();
    let Some(head) = line.first().map(|head| head.name().or_empty()) else {
        return as_stated(channel, entry);
    };
    if stated.follows(head) || line.iter().any(|other| other.follows(name)) {
        return as_stated(channel, entry);
    }

    let is_newer = |other: &&Entry| ranks.is_older(name, other.name().or_empty());
    if let Some(&heir) = line.iter().take_while(is_newer).last() {
        return insert_before(heir, channel, entry, ranks);
    }
    if !stated.replaces().is_empty() {
        return as_stated(channel, entry);
    }
    set_edge(&mut entry, Edge::Replaces, head);
    Inserted {
        channel: with_entry(channel, entry),
        place: Place::After { head: head.into() },
    }
}

fn as_stated(channel: Channel, entry: Node) -> Inserted {
    Inserted {
        channel: with_entry(channel, entry),
        place: Place::AsStated,
    }
}

/// Inserts a backport below the newer entry `heir`. The backport joins the `replaces` chain if
/// possible, because OLM v0 never installs a skipped release. Otherwise `heir` skips it.
fn insert_before(heir: Entry, channel: Channel, mut entry: Node, ranks: &Ranks) -> Inserted {
    let name = Entry::of(&entry).name().to_string();
    let mut fits = true;
    if let Some(previous) = heir.replaces().non_empty()
        && !Entry::of(&entry).follows(previous)
    {
        fits = Entry::of(&entry).replaces().is_empty() && !ranks.is_older(&name, previous);
        if fits {
            set_edge(&mut entry, Edge::Replaces, previous);
        }
    }

    let mut new_heir = Node::from(heir);
    let edge = if fits {
        set_edge(&mut new_heir, Edge::Replaces, name.as_str());
        Edge::Replaces
    } else {
        add_skips(&mut new_heir, [name.as_str()]);
        Edge::Skips
    };

    let mut entries = Vec::new();
    for other in channel.entries() {
        if other.name() == heir.name() {
            entries.extend([entry.clone(), new_heir.clone()]);
        } else {
            entries.push(other.into());
        }
    }
    let heir = heir.name().to_string();
    Inserted {
        channel: with_entries(channel, entries),
        place: Place::Before { heir, edge },
    }
}

/// Copies another channel's entry for [`insert`] into `channel`. Edges to releases on the
/// `replaces` chain of `channel` are dropped, as they would break it, and the rest become `skips`.
/// If `channel` is empty or has no single head, the entry is copied unchanged.
pub fn carried_over(entry: Entry, channel: Channel) -> Node {
    let mut carried = Node::from(entry);
    let line = names_of(Graph::of(channel).installable());
    if !line.is_empty() {
        carried.remove(Edge::Replaces.key());
        carried.remove(Edge::Skips.key());
        let others = entry.predecessors().filter(|name| !line.contains(name));
        add_skips(&mut carried, others);
    }
    carried
}

/// Makes an entry replace the highest lower release of `channel` that it does not skip. The release
/// that it replaced before moves to `skips`, so that clusters on either of the two can upgrade.
pub fn after_previous(entry: Entry, channel: Channel, ranks: &Ranks) -> Node {
    let name = entry.name().or_empty();
    let line = Graph::of(channel).installable();
    let is_previous = |other: &&str| ranks.is_older(other, name) && !entry.skips().contains(other);
    let previous = line.iter().map(|it| it.name().or_empty()).find(is_previous);

    let mut linked = Node::from(entry);
    if let Some(previous) = previous {
        let line = names_of(line);
        set_edge(&mut linked, Edge::Replaces, previous);
        let stated = entry.replaces().non_empty();
        add_skips(&mut linked, stated.filter(|it| !line.contains(it)));
    }
    linked
}

/// Removes the entry `gone`. Its successors inherit its edges, and list it in their `skips`.
pub fn remove(channel: Channel, gone: Entry, ranks: &Ranks) -> Node {
    let name = gone.name().or_empty();
    let line = names_of(Graph::of(channel).installable());

    let mut entries = Vec::new();
    let mut is_head = true;
    for entry in channel.entries().iter().filter(|it| it.name() != name) {
        if entry.follows(name) {
            is_head = false;
            entries.push(inherit(entry, gone, &line));
        } else {
            entries.push(entry.into());
        }
    }

    let rest = with_entries(channel, entries);
    if is_head && let Some(head) = next_head(Channel::of(&rest), gone, ranks) {
        return with_entry(Channel::of(&rest), head);
    }
    rest
}

fn inherit(heir: Entry, gone: Entry, line: &HashSet<&str>) -> Node {
    let mut entry = Node::from(heir);
    if heir.replaces() == gone.name() {
        entry.set_or_remove(Edge::Replaces.key(), gone.replaces().node());
        add_skips(&mut entry, [gone.name().or_empty()]);
    }
    let off_the_line = gone.predecessors().filter(|name| !line.contains(name));
    add_skips(&mut entry, off_the_line);
    if let Some(range) = gone.skip_range().non_empty() {
        widen_range(&mut entry, range);
    }
    entry
}

/// Returns the newest head left without `gone`, changed to upgrade from the predecessors of `gone`.
fn next_head(channel: Channel, gone: Entry, ranks: &Ranks) -> Option<Node> {
    let graph = Graph::of(channel);
    let heads = graph.heads().into_iter();
    let head = heads.max_by_key(|it| ranks.get(it.name().or_empty()))?;
    let name = head.name().or_empty();
    let may_follow = |other: &&str| *other != name && !ranks.is_older(name, other);

    let mut entry = Node::from(head);
    let mut line = names_of(graph.line_from(head));
    if head.replaces().is_empty()
        && let Some(previous) = gone.replaces().non_empty().filter(may_follow)
    {
        set_edge(&mut entry, Edge::Replaces, previous);
        line = names_of(graph.line_from(gone));
    }
    let others = gone.predecessors().filter(may_follow);
    add_skips(&mut entry, others.filter(|other| !line.contains(other)));
    Some(entry)
}

fn names_of(entries: Vec<Entry<'_>>) -> HashSet<&str> {
    entries.iter().map(|it| it.name().or_empty()).collect()
}

/// Adds `names` to an entry's `skips`, except its own name and any it already replaces or skips.
pub(super) fn add_skips<'a>(entry: &mut Node, names: impl IntoIterator<Item = &'a str>) {
    let old = Entry::of(entry);
    let known: HashSet<_> = old.predecessors().collect();
    let mut added: IndexSet<_> = names.into_iter().collect();
    added.retain(|name| !known.contains(name) && old.name() != *name);
    if added.is_empty() {
        return;
    }
    let mut skips = old.skips().node().items().to_vec();
    skips.extend(added.into_iter().map(Node::from));
    set_edge(entry, Edge::Skips, skips);
}

fn widen_range(entry: &mut Node, added: &str) {
    let widened = match Entry::of(entry).skip_range().non_empty() {
        None => added.to_owned(),
        Some(own) if includes(own, added) => return,
        Some(own) => format!("{own} || {added}"),
    };
    set_edge(entry, Edge::SkipRange, widened);
}

fn includes(range: &str, other: &str) -> bool {
    match (range.parse::<Range>(), other.parse::<Range>()) {
        (Ok(range), Ok(other)) => range.includes(&other),
        _ => false,
    }
}
