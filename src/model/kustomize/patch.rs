//! Replays a patch on a resource, and decides which file each map that it changed belongs to.

use std::collections::HashMap;

use super::Resource;
use super::resource::plain_object;
use crate::model::kube::Object;
use crate::model::kube::patch::{Change, Deletions, keys};
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value};

impl Resource {
    /// Applies a patch. Returns `false` if the patch deletes the object.
    pub fn patch(&mut self, change: &Change) -> bool {
        let mut node = match change.apply(&self.object, &mut Deletions::default()) {
            Ok(Some(node)) => node,
            Ok(None) => return false,
            Err(_) => {
                self.miss_patch();
                return true;
            }
        };
        let mut placer = Placer {
            object: &self.object,
            is_merge: matches!(change, Change::Merge(_)),
            removed_keys: &mut self.removed_keys,
        };
        placer.place(&self.object.node, &mut node, "");

        let patched = plain_object(node);
        if patched.identity() != self.object.identity() {
            self.remember_identity();
        }
        self.object = patched;
        true
    }

    /// Records that a patch applies to the object, but that its effect is unknown.
    pub fn miss_patch(&mut self) {
        self.has_missed_patch = true;
    }
}

struct Placer<'a> {
    object: &'a Object,
    is_merge: bool,
    removed_keys: &'a mut Vec<(Pos, String)>,
}

impl Placer<'_> {
    /// Corrects the positions in `new`, the patched value of the key `field`.
    fn place(&mut self, old: &Node, new: &mut Node, field: &str) {
        if old.pos != new.pos {
            return;
        }
        match &mut new.value {
            Value::Seq(items) => self.place_items(old, items, field),
            Value::Map(map) => {
                for (key, old_value) in old.entries() {
                    match map.get_mut(key) {
                        Some(new_value) => self.place(old_value, new_value, key),
                        None => self.removed_keys.push((old.pos, key.to_owned())),
                    }
                }
                move_to_override(old, new);
            }
            _ => {}
        }
    }

    fn place_items(&mut self, old: &Node, new: &mut [Node], field: &str) {
        let by_pos: HashMap<_, _> = old.items().iter().map(|item| (item.pos, item)).collect();
        let merge_key = keys::of_list(self.object, field).filter(|_| self.is_merge);
        for item in new {
            let Some(old_item) = by_pos.get(&item.pos) else {
                continue;
            };
            // A patch repeats an item's merge key, such as a container's name, only to select it.
            if let Some(&[key, ..]) = merge_key
                && let Some(value) = item.get_mut(key)
                && *value == old_item[key]
            {
                value.pos = old_item[key].pos;
            }
            self.place(old_item, item, field);
        }
    }
}

/// Moves a map of scalars, such as a selector or an env var, to the patch that overrides a value.
fn move_to_override(old: &Node, new: &mut Node) {
    if new.entries().any(|(_, it)| it.is_map() || it.is_seq()) {
        return;
    }
    let is_override = |(key, value): &(&str, &Node)| old.get(key).is_some_and(|it| it != *value);
    let first_override = new.entries().find(is_override);
    new.pos = first_override.map_or(new.pos, |(_, value)| value.pos);
}
