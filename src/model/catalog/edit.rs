//! Makes and changes declarations and channels. All else in a blob stays as it is.

use super::{Channel, Declaration, Edge, Entry, Schema};
use crate::model::olm::listing::Icon;
use crate::text::yaml::{Node, map};

pub fn new_declaration(package: &str, default_channel: Option<&str>, icon: Option<Icon>) -> Node {
    map! {
        "schema": Schema::Package.name(),
        "name": package,
        "defaultChannel": default_channel,
        "icon": icon,
    }
}

pub fn with_default_channel(declaration: Declaration, channel: &str) -> Node {
    let mut blob = Node::from(declaration);
    blob.set("defaultChannel", channel);
    blob
}

pub fn new_channel(package: &str, name: &str) -> Node {
    map! { "schema": Schema::Channel.name(), "package": package, "name": name }
}

/// The entry takes the place of the one with its name, or else comes last.
pub fn with_entry(channel: Channel, entry: Node) -> Node {
    let name = Entry::of(&entry).name();
    let index = channel.entries().iter().position(|it| it.name() == name);

    let mut entries = channel.entries().node().items().to_vec();
    match index {
        Some(index) => entries[index] = entry,
        None => entries.push(entry),
    }

    let mut blob = Node::from(channel);
    blob.set("entries", entries);
    blob
}

pub fn new_entry(release: &str) -> Node {
    map! { "name": release }
}

pub fn set_edge(entry: &mut Node, edge: Edge, value: impl Into<Node>) {
    entry.set(edge.key(), value);
}
