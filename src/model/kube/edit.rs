//! Changes to objects.

use super::Object;
use super::workload::pod::Pod;
use super::workload::volume::SecretSource;
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

/// A field or an annotation that an edit took out.
pub struct Removed {
    pub key: String,
    pub pos: Pos,
}

impl Object {
    /// The pod template of a Deployment.
    pub fn edit_pod(&mut self) -> PodEdit<'_> {
        PodEdit(self.node.make("spec.template"))
    }

    pub fn remove_annotations(&mut self, goes: impl Fn(&str) -> bool) -> Vec<Removed> {
        remove_annotations(&mut self.node, goes)
    }

    /// Takes out the `caBundle` of a CRD's conversion webhook.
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

    /// Does nothing if the pod has it already.
    pub fn add_toleration(&mut self, toleration: Node) {
        let mut all = self.view().tolerations().node().items().to_vec();
        if !all.contains(&toleration) {
            all.push(toleration);
            self.0.make("spec").set("tolerations", all);
        }
    }

    pub fn select_nodes(&mut self, key: &str, value: &str) {
        self.0.make("spec.nodeSelector").set(key, value);
    }

    /// Changes a variable in each container that has it. Returns whether any does.
    pub fn set_variable(&mut self, name: &str, value: &str) -> bool {
        let mut is_found = false;
        for list in CONTAINER_LISTS {
            for variable in self.named_in(list, "env", name) {
                variable.remove("valueFrom");
                variable.set_or_remove("value", value);
                is_found = true;
            }
        }
        is_found
    }

    /// Makes a variable of the main containers read a field of the pod.
    pub fn take_variable_from(&mut self, name: &str, field_path: &str) {
        for variable in self.named_in("containers", "env", name) {
            variable.remove("value");
            variable.set(
                "valueFrom",
                map! { "fieldRef": map! { "fieldPath": field_path } },
            );
        }
    }

    /// Renames its mounts too.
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

    /// The items of this name, in one field of each container of a list.
    fn named_in(&mut self, list: &str, field: &str, name: &str) -> impl Iterator<Item = &mut Node> {
        let containers = self.0.make("spec").items_mut(list).iter_mut();
        let items = containers.flat_map(move |container| container.items_mut(field));
        items.filter(move |item| item["name"].str() == name)
    }
}

/// One Secret in a volume.
pub struct SecretEdit<'a> {
    source: &'a mut Node,
    name_key: &'static str,
}

impl SecretEdit<'_> {
    pub fn view(&self) -> SecretSource<'_> {
        SecretSource::of(self.source)
    }

    pub fn set_name(&mut self, name: &str) {
        self.source.set(self.name_key, name);
    }

    /// Mounts only these keys, each under its own name.
    pub fn list_keys(&mut self, keys: &[String]) {
        let items = keys.iter().map(|key| map! { "key": key, "path": key });
        self.source.set("items", items.collect::<Vec<_>>());
    }

    /// Fills each listed file from another key, and drops those for which there is none.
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
