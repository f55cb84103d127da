//! Finds a value of kustomize's output among the replayed resources, and checks that it is equal.

use std::collections::{HashMap, HashSet};

use super::Resource;
use super::resource::without_hash;
use crate::model::kube::{Kind, Object};
use crate::text::source::{Pos, Trace};
use crate::text::yaml::Node;

/// A longer list is not searched, because a finding in each item would take quadratic time.
const LONGEST_SEARCHED_LIST: usize = 1000;

/// The result of replaying a kustomization.
pub struct Replayed<'a> {
    /// The resources, by each name that they have had.
    by_name: HashMap<&'a str, Vec<&'a Resource>>,
    vars: HashMap<String, String>,
}

/// An object of kustomize's output, and the resource that it was built from.
pub struct Pairing<'a> {
    replayed: &'a Replayed<'a>,
    built: &'a Object,
    resource: &'a Resource,
}

impl<'a> Replayed<'a> {
    /// Indexes the resources. `vars` holds the text that replaces each `$(NAME)`.
    pub fn new(resources: &'a [Resource], vars: HashMap<String, String>) -> Replayed<'a> {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for resource in resources {
            for name in resource.names().collect::<HashSet<_>>() {
                by_name.entry(name).or_default().push(resource);
            }
        }
        Replayed { by_name, vars }
    }

    /// Whether a resource is built with this kind and name.
    pub fn builds(&self, kind: &str, name: &str) -> bool {
        self.built_as(name).any(|it| it.object.kind_name() == kind)
    }

    /// Finds the one resource that `built` can have been built from.
    pub fn pair(&'a self, built: &'a Object) -> Option<Pairing<'a>> {
        let mut namesakes: Vec<_> = self.built_as(built.name()).collect();
        namesakes.retain(|it| it.object.kind_name() == built.kind_name());
        namesakes.retain(|it| it.object.group() == built.group());
        if namesakes.len() > 1 {
            namesakes.retain(|it| it.object.namespace() == built.namespace());
            namesakes.retain(|it| it.object.version() == built.version());
        }
        let [resource] = namesakes[..] else {
            return None;
        };
        let pairing = Pairing {
            replayed: self,
            built,
            resource,
        };
        // A chart often has the same objects as the kustomization, but is a separate source.
        let is_from_chart = has_helm_label(built) && !has_helm_label(&resource.object);
        (!is_from_chart && pairing.is_similar()).then_some(pairing)
    }

    fn once_named(&self, name: &str) -> impl Iterator<Item = &'a Resource> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    fn built_as(&self, name: &str) -> impl Iterator<Item = &'a Resource> {
        let stems = [name].into_iter().chain(without_hash(name));
        let resources = stems.flat_map(|stem| {
            self.once_named(stem)
                .filter(move |it| it.object.name() == stem)
        });
        resources.filter(move |it| it.is_built_as(name))
    }

    /// Whether kustomize may turn the string `written` into `built`, as a reference or by `vars`.
    fn may_build(&self, written: &str, built: &str) -> bool {
        written == built
            || self.once_named(written).any(|it| it.is_built_as(built))
            || self.expands_to(written, built)
    }

    fn expands_to(&self, written: &str, built: &str) -> bool {
        let mut pieces = written.split("$(");
        let mut rest = built.strip_prefix(pieces.next().unwrap_or_default());
        for piece in pieces {
            let (name, after) = piece.split_once(')').unwrap_or_default();
            let (value, after) = match self.vars.get(name) {
                Some(value) => (value.as_str(), after),
                None => ("$(", piece),
            };
            rest = rest.and_then(|rest| rest.strip_prefix(value)?.strip_prefix(after));
        }
        rest == Some("")
    }
}

fn has_helm_label(object: &Object) -> bool {
    let labels = object.meta().labels();
    labels.contains("helm.sh/chart") || labels.at("app.kubernetes.io/managed-by") == "Helm"
}

impl<'a> Pairing<'a> {
    /// Traces the position `pos` of the built object. `message` is what findings say about it.
    pub fn trace(&self, pos: Pos, message: &str) -> Trace {
        match self.written_at(pos, message) {
            Some(written) if written.pos != Pos::NONE && !self.resource.has_missed_patch => {
                Trace::Value(written.pos)
            }
            _ => Trace::Object(self.resource.object.header().kind().pos()),
        }
    }

    /// Whether a finding names a key that a patch removed from `map`, whose file still shows it.
    fn is_about_removed_key(&self, map: &Node, message: &str) -> bool {
        let mut removed = self.resource.removed_keys.iter();
        removed.any(|(pos, key)| *pos == map.pos && names_key(message, key))
    }

    /// Whether most of the built object's strings are in the resource too.
    fn is_similar(&self) -> bool {
        let written: HashSet<_> = strings_in(&self.resource.object.node).into_iter().collect();
        let is_known =
            |text: &&&str| written.contains(**text) || self.replayed.by_name.contains_key(**text);
        let built = strings_in(&self.built.node);
        built.iter().filter(is_known).count() * 2 > built.len()
    }

    /// Descends both trees to `pos`, and returns the resource's node if it equals the built node.
    fn written_at(&self, pos: Pos, message: &str) -> Option<&'a Node> {
        let mut built = &self.built.node;
        let mut written = &self.resource.object.node;
        loop {
            if self.is_about_removed_key(written, message) {
                return None;
            }
            let entries = built.entries().filter(|(_, value)| value.pos <= pos);
            let entry = entries.max_by_key(|(_, value)| value.pos);
            // A document or a list's item has the same position as its first key.
            let is_key_meant = entry.is_some_and(|(key, value)| mentions(message, key, value));
            if built.pos == pos && !is_key_meant {
                return self.is_same(built, written).then_some(written);
            }

            if let Some((key, value)) = entry {
                written = self.written_value(built, written, key);
                built = value;
            } else {
                let begun = built.items().partition_point(|item| item.pos <= pos);
                let index = begun.checked_sub(1)?;
                written = self.written_item(built.items(), written.items(), index)?;
                built = &built.items()[index];
            }
        }
    }

    /// Returns the node that gave the map `built` its value for `key`.
    fn written_value(&self, built: &Node, written: &'a Node, key: &str) -> &'a Node {
        if key == "namespace"
            && built[key] != written[key]
            && let Some(resource) = self.namespace_source(built, written)
        {
            return resource.object.meta().namespace().node();
        }
        &written[key]
    }

    /// Returns the resource whose namespace kustomize copies into a reference, such as a subject.
    fn namespace_source(&self, built: &Node, written: &Node) -> Option<&'a Resource> {
        let (name, namespace) = (written["name"].as_str()?, written["namespace"].str());
        let is_followed = |resource: &&Resource| {
            let was_there = resource.identities().any(|it| it.namespace() == namespace);
            resource.is_built_as(built["name"].str())
                && built["namespace"].str() == resource.object.namespace()
                && (was_there || namespace.is_empty() || built["name"].str() != name)
        };
        let is_always_set = match self.built.kind {
            Kind::RoleBinding | Kind::ClusterRoleBinding => name == "default",
            Kind::Crd | Kind::ApiService => true,
            _ => false,
        };
        if is_always_set {
            return Some(self.resource);
        }
        self.replayed.once_named(name).find(is_followed)
    }

    /// Finds the item that became `built[index]`, by its name or else by its whole value.
    fn written_item(&self, built: &[Node], written: &'a [Node], index: usize) -> Option<&'a Node> {
        if built.len().max(written.len()) > LONGEST_SEARCHED_LIST {
            return None;
        }
        let item = &built[index];
        let name = &item["name"];
        let namesakes = built.iter().filter(|it| it["name"] == *name);
        let is_named = !name.is_null() && namesakes.count() == 1;
        let is_match = |other: &&Node| match is_named {
            true => self.is_same(name, &other["name"]),
            false => self.is_same(item, other),
        };
        let matches: Vec<_> = written.iter().filter(is_match).collect();

        // Equal items are paired in order, if both lists have the same number of them.
        let twins_in = |items: &[Node]| items.iter().filter(|it| *it == item).count();
        (matches.len() == twins_in(built)).then(|| matches[twins_in(&built[..index])])
    }

    fn is_same(&self, built: &Node, written: &'a Node) -> bool {
        if let (Some(built), Some(written)) = (built.as_str(), written.as_str()) {
            return self.replayed.may_build(written, built);
        }
        if built.is_seq() && written.is_seq() {
            let mut pairs = built.items().iter().zip(written.items());
            return built.items().len() == written.items().len()
                && pairs.all(|(built, written)| self.is_same(built, written));
        }
        if built.is_map() && written.is_map() {
            return self.is_same_map(built, written);
        }
        built == written
    }

    fn is_same_map(&self, built: &Node, written: &'a Node) -> bool {
        let own_namespace = self.resource.object.meta().namespace().node();
        // kustomize drops some empty values, and gives a cluster-wide object no namespace.
        let is_kept = |(key, value): (&str, &Node)| {
            built.get(key).is_some() || value.is_empty() || std::ptr::eq(value, own_namespace)
        };
        let is_explained =
            |(key, value)| self.is_same(value, self.written_value(built, written, key));
        written.entries().all(is_kept) && built.entries().all(is_explained)
    }
}

/// Whether a finding's message names a map's key, or quotes its value.
fn mentions(message: &str, key: &str, value: &Node) -> bool {
    let is_scalar = !value.is_map() && !value.is_seq();
    names_key(message, key) || (is_scalar && message.contains(&format!("`{}`", value.to_text())))
}

fn names_key(message: &str, key: &str) -> bool {
    let mut words = message.split(|c: char| !c.is_alphanumeric());
    words.any(|word| word == key) || message.contains(&format!("`{key}`"))
}

fn strings_in(root: &Node) -> Vec<&str> {
    let mut strings = Vec::new();
    root.walk(&mut |node| strings.extend(node.as_str()));
    strings
}
