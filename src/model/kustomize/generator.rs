//! Replays `configMapGenerator` and `secretGenerator`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Resource;
use super::file::{GeneratorEntry, GeneratorOptions, Kustomization};
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

/// kustomize breaks a Secret's base64 into lines of this length.
const BASE64_WIDTH: usize = 70;

/// An item of `configMapGenerator` or `secretGenerator`.
#[derive(Clone, Copy)]
pub struct Generator<'a> {
    pub entry: GeneratorEntry<'a>,
    pub is_secret: bool,
    shared_options: GeneratorOptions<'a>,
}

impl<'a> Kustomization<'a> {
    /// Returns the ConfigMap and Secret generators, in the order in which they run.
    pub fn generators(self) -> impl Iterator<Item = Generator<'a>> {
        let config_maps = self.config_maps().iter().map(|entry| (entry, false));
        let secrets = self.secrets().iter().map(|entry| (entry, true));
        let entries = config_maps.chain(secrets);
        entries.map(move |(entry, is_secret)| Generator {
            entry,
            is_secret,
            shared_options: self.generator_options(),
        })
    }
}

/// Splits a literal's `key=value`, and removes the quotes around the value.
pub fn split_pair(literal: &str) -> Option<(&str, &str)> {
    let (key, value) = literal.split_once('=')?;
    let within = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    Some((key, within('"').or(within('\'')).unwrap_or(value)))
}

impl Generator<'_> {
    /// Returns a value of the generated object's `data`, with the position `pos`.
    pub fn value(self, text: &str, pos: Pos) -> Node {
        if !self.is_secret {
            return Node::from(text).placed(pos);
        }
        let encoded = BASE64_STANDARD.encode(text);
        if encoded.len() < BASE64_WIDTH {
            return Node::from(encoded).placed(pos);
        }
        let lines = encoded.as_bytes().chunks(BASE64_WIDTH);
        let lines = lines.map(|line| String::from_utf8_lossy(line) + "\n");
        Node::from(lines.collect::<String>()).placed(pos)
    }

    /// Adds the generated object to `resources`, or merges it into the object that it names.
    pub fn generate(self, data: Node, resources: &mut Vec<Resource>) {
        let behavior = self.entry.behavior();
        let is_update = behavior == "merge" || behavior == "replace";
        let old = resources.iter_mut().find(|it| is_update && self.names(it));
        let Some(old) = old else {
            let mut resource = Resource::new(self.header());
            self.fill(&mut resource, &data);
            resources.push(resource);
            return;
        };
        if behavior == "replace" {
            old.object.node.remove("data");
        }
        self.fill(old, &data);
    }

    fn kind(self) -> &'static str {
        if self.is_secret {
            "Secret"
        } else {
            "ConfigMap"
        }
    }

    fn names(self, resource: &Resource) -> bool {
        let namespace = self.entry.namespace();
        resource.identities().any(|object| {
            object.kind_name() == self.kind()
                && self.entry.name() == object.name()
                && (namespace.is_empty() || namespace == object.namespace())
        })
    }

    fn header(self) -> Node {
        let mut node = map! { "apiVersion": "v1", "kind": self.kind(), "metadata": map! {} };
        if self.is_secret {
            node.set("type", "Opaque");
        }
        node.place_all(self.entry.pos());
        let given = [
            ("metadata.name", self.entry.name()),
            ("metadata.namespace", self.entry.namespace()),
            ("type", self.entry.secret_type()),
        ];
        for (path, value) in given.into_iter().filter(|(_, value)| value.is_set()) {
            *node.make(path) = value.into();
        }
        node
    }

    fn fill(self, resource: &mut Resource, data: &Node) {
        resource.is_generated = true;
        let mut maps = vec![("data", data)];
        for options in [self.shared_options, self.entry.options()] {
            maps.push(("metadata.labels", options.labels().node()));
            maps.push(("metadata.annotations", options.annotations().node()));
        }
        for (path, pairs) in maps {
            for (key, value) in pairs.entries() {
                let map = resource.object.node.make(path);
                map.pos = map.pos.or(pairs.pos).or(self.entry.pos());
                map.set(key, value);
            }
        }
    }
}
