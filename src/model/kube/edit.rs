//! Edits Kubernetes objects in place, mainly their annotations and pod templates.

use super::Object;
use super::workload::container::Container;
use super::workload::pod::Pod;
use super::workload::volume::FileSource;
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

/// The key and source position of a field or annotation that an edit removed.
pub struct Removed {
    pub key: String,
    pub pos: Pos,
}

impl Object {
    /// Returns an editor for this Deployment's pod template.
    pub fn edit_pod(&mut self) -> PodEdit<'_> {
        PodEdit(self.node.make("spec.template"))
    }

    pub fn remove_annotations(&mut self, goes: impl Fn(&str) -> bool) -> Vec<Removed> {
        remove_annotations(&mut self.node, goes)
    }

    /// Removes the `caBundle` from a CRD's conversion webhook.
    pub fn remove_conversion_authority(&mut self) -> Option<Removed> {
        let paths = [
            "spec.conversion.webhook.clientConfig",
            "spec.conversion.webhookClientConfig",
        ];
        let mut paths = paths.into_iter();
        let authority = paths.find_map(|path| self.node.get_mut(path)?.remove("caBundle"))?;
        Some(Removed {
            key: "caBundle".to_owned(),
            pos: authority.pos,
        })
    }
}

fn remove_annotations(owner: &mut Node, goes: impl Fn(&str) -> bool) -> Vec<Removed> {
    let annotations = owner.at("metadata.annotations").entries();
    let (gone, kept): (Vec<_>, Vec<_>) = annotations.partition(|(key, _)| goes(key));
    let mut removed = Vec::new();
    for (key, value) in gone {
        removed.push(Removed {
            key: key.to_owned(),
            pos: value.pos,
        });
    }
    if !removed.is_empty() {
        let kept: Node = kept.into_iter().collect();
        owner.make("metadata").set_or_remove("annotations", kept);
    }
    removed
}

pub struct PodEdit<'a>(&'a mut Node);

impl<'a> PodEdit<'a> {
    pub fn of(template: &'a mut Node) -> PodEdit<'a> {
        PodEdit(template)
    }

    pub fn view(&self) -> Pod<'_> {
        Pod::of(self.0)
    }

    pub fn remove_annotations(&mut self, goes: impl Fn(&str) -> bool) -> Vec<Removed> {
        remove_annotations(self.0, goes)
    }

    /// Adds a toleration to the pod, unless it already has an identical one.
    pub fn add_toleration(&mut self, toleration: Node) {
        let mut all = self.view().tolerations().node().items().to_vec();
        if !all.contains(&toleration) {
            all.push(toleration);
            self.0.make("spec").set("tolerations", all);
        }
    }

    pub fn select_nodes(&mut self, key: &str, value: Node) {
        self.0.make("spec.nodeSelector").set(key, value);
    }

    /// Sets the value of an env var in each container that declares it. Returns whether any does.
    pub fn set_variable(&mut self, name: &str, value: &Node) -> bool {
        let mut is_found = false;
        for list in CONTAINER_LISTS {
            for variable in self.named_in(list, "env", name) {
                variable.remove("valueFrom");
                variable.set_or_remove("value", value);
                // An empty value is not written, so a finding about it points at the variable.
                if value.is_empty() {
                    variable.pos = value.pos.or(variable.pos);
                }
                is_found = true;
            }
        }
        is_found
    }

    /// Makes the env var `name` read a pod field through `fieldRef`, except in init containers.
    pub fn take_variable_from(&mut self, name: &str, field_path: &str) {
        for variable in self.named_in("containers", "env", name) {
            variable.remove("value");
            variable.set(
                "valueFrom",
                map! { "fieldRef": map! { "fieldPath": field_path } },
            );
        }
    }

    /// Renames a volume and all its mounts.
    pub fn rename_volume(&mut self, old: &str, new: &str) {
        for volume in self.volumes_named(old) {
            volume.set("name", new);
        }
        for list in CONTAINER_LISTS {
            for mount in self.named_in(list, "volumeMounts", old) {
                mount.set("name", new);
            }
        }
    }

    /// Removes a volume and all its mounts. Returns whether the pod had that volume.
    pub fn remove_volume(&mut self, name: &str) -> bool {
        let spec = self.0.make("spec");
        for list in CONTAINER_LISTS {
            for container in spec.items_mut(list) {
                remove_named(container, "volumeMounts", name);
            }
        }
        remove_named(spec, "volumes", name)
    }

    /// Removes a volume's mounts at the paths that `goes` picks, except in init containers.
    pub fn remove_mounts(&mut self, volume: &str, goes: impl Fn(&str) -> bool) -> Vec<Removed> {
        let mut removed = Vec::new();
        for container in self.0.items_mut("spec.containers") {
            let mounts = Container::of(container).mounts().iter();
            let (gone, kept): (Vec<_>, Vec<_>) =
                mounts.partition(|it| it.name() == volume && goes(it.path().or_empty()));
            if gone.is_empty() {
                continue;
            }
            removed.extend(gone.iter().map(|mount| Removed {
                key: mount.path().to_string(),
                pos: mount.pos(),
            }));
            let kept: Vec<_> = kept.into_iter().map(Node::from).collect();
            container.set_or_remove("volumeMounts", kept);
        }
        removed
    }

    pub fn edit_secrets(&mut self, volume: &str, mut edit: impl FnMut(SecretEdit)) {
        for volume in self.volumes_named(volume) {
            if let Some(source) = volume.get_mut("secret") {
                edit(SecretEdit {
                    source,
                    name_key: "secretName",
                });
            }
            for projection in volume.items_mut("projected.sources") {
                if let Some(source) = projection.get_mut("secret") {
                    edit(SecretEdit {
                        source,
                        name_key: "name",
                    });
                }
            }
        }
    }

    fn volumes_named(&mut self, name: &str) -> impl Iterator<Item = &mut Node> {
        let volumes = self.0.items_mut("spec.volumes").iter_mut();
        volumes.filter(move |volume| volume["name"].str() == name)
    }

    /// Finds the items called `name` in `field` (such as `env`) of each container in `list`.
    fn named_in(&mut self, list: &str, field: &str, name: &str) -> impl Iterator<Item = &mut Node> {
        let containers = self.0.make("spec").items_mut(list).iter_mut();
        let items = containers.flat_map(move |container| container.items_mut(field));
        items.filter(move |item| item["name"].str() == name)
    }
}

/// Removes the items called `name` from one of `owner`'s lists. Returns whether there were any.
fn remove_named(owner: &mut Node, list: &str, name: &str) -> bool {
    let items = owner[list].items().iter().cloned();
    let (removed, kept): (Vec<_>, Vec<_>) = items.partition(|item| item["name"].str() == name);
    if !removed.is_empty() {
        owner.set_or_remove(list, kept);
    }
    !removed.is_empty()
}

/// An editor for a volume's reference to a Secret, either direct or in a projected source.
pub struct SecretEdit<'a> {
    source: &'a mut Node,
    name_key: &'static str,
}

impl SecretEdit<'_> {
    pub fn view(&self) -> FileSource<'_> {
        FileSource::of(self.source)
    }

    pub fn set_name(&mut self, name: &str) {
        self.source.set(self.name_key, name);
    }

    /// Sets `items` to mount only these keys of the Secret, each as a file named after the key.
    pub fn list_keys(&mut self, keys: &[String]) {
        let items = keys.iter().map(|key| map! { "key": key, "path": key });
        self.source.set("items", items.collect::<Vec<_>>());
    }

    /// Maps the Secret key of each of `items` through `new_key`, and drops the item on `None`.
    pub fn replace_keys(&mut self, new_key: impl Fn(&str) -> Option<&'static str>) {
        let mut items = Vec::new();
        for item in self.view().items() {
            if let Some(key) = new_key(item.key().or_empty()) {
                let mut item = Node::from(item);
                item.set("key", key);
                items.push(item);
            }
        }
        self.source.set_or_remove("items", items);
    }
}
