//! Creates catalog blobs and edited copies of them. An edit preserves every other field.

use super::template::TemplateKind;
use super::{BundleBlob, Channel, Declaration, Deprecations, Edge, Entry, Schema, Subject};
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
    Node::from(declaration).with("defaultChannel", channel)
}

pub fn new_channel(package: &str, name: &str) -> Node {
    map! { "schema": Schema::Channel.name(), "package": package, "name": name }
}

/// Returns the channel with `entry` appended, or put in place of the entry with the same name.
pub fn with_entry(channel: Channel, entry: Node) -> Node {
    let name = Entry::of(&entry).name();
    let index = channel.entries().iter().position(|it| it.name() == name);

    let mut entries = channel.entries().node().items().to_vec();
    match index {
        Some(index) => entries[index] = entry,
        None => entries.push(entry),
    }
    with_entries(channel, entries)
}

pub fn with_entries(channel: Channel, entries: Vec<Node>) -> Node {
    Node::from(channel).with("entries", entries)
}

pub fn new_entry(release: &str) -> Node {
    map! { "name": release }
}

pub fn set_edge(entry: &mut Node, edge: Edge, value: impl Into<Node>) {
    entry.set(edge.key(), value);
}

pub fn remove_edge(entry: &mut Node, edge: Edge) {
    entry.remove(edge.key());
}

pub fn new_deprecations(package: &str) -> Node {
    map! { "schema": Schema::Deprecations.name(), "package": package }
}

/// Adds a deprecation for `subject`, or updates its message, since opm rejects a duplicate entry.
pub fn with_deprecation(deprecations: Deprecations, subject: Subject, message: &str) -> Node {
    let mut old = deprecations.entries().iter();
    let index = old.position(|it| it.subject() == Some(subject));

    let mut entries = deprecations.entries().node().items().to_vec();
    match index {
        Some(index) => entries[index].set("message", message),
        None => entries.push(map! { "reference": reference_to(subject), "message": message }),
    }

    Node::from(deprecations).with("entries", entries)
}

fn reference_to(subject: Subject) -> Node {
    match subject {
        Subject::Package => map! { "schema": Schema::Package.name() },
        Subject::Channel(name) => map! { "schema": Schema::Channel.name(), "name": name },
        Subject::Release(name) => map! { "schema": Schema::Bundle.name(), "name": name },
    }
}

pub fn without_deprecation(deprecations: Deprecations, subject: Subject) -> Node {
    let all = deprecations.entries().iter();
    let kept = all.filter(|it| it.subject() != Some(subject));

    Node::from(deprecations).with("entries", kept.map(Node::from).collect::<Vec<_>>())
}

/// Creates a basic template's entry for a bundle image. opm ignores the `name`, but bundlesmith
/// reads it to know which release the image holds.
pub fn new_image_entry(release: &str, image: &str) -> Node {
    map! { "schema": Schema::Bundle.name(), "name": release, "image": image }
}

pub fn with_image(release: BundleBlob, image: &str) -> Node {
    Node::from(release).with("image", image)
}

pub fn with_name(blob: Node, name: &str) -> Node {
    blob.with("name", name)
}

pub fn new_template() -> Node {
    map! { "schema": TemplateKind::Basic.schema_name() }
}

pub fn template_with(template: &Node, entries: Vec<Node>) -> Node {
    template.clone().with("entries", entries)
}
