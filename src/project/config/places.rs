//! Finds where each value of the settings was written, so that a finding about it points there.

use super::Config;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

/// The key for the position of `--version`. The setting `version` is the file's format instead.
const VERSION_FLAG: &str = "--version";

/// The settings whose values go into manifests. A flag's value for one of these needs a position,
/// or it would take that of the value which it replaces, and `--allow` could not find its object.
const IN_MANIFESTS: [&str; 6] = [
    "package",
    VERSION_FLAG,
    "env",
    "images",
    "scheduling",
    "csv",
];

/// The positions of the values that flags give, each with the keys that lead to its setting.
#[derive(Debug, Default)]
pub struct FlagPlaces(Vec<(Vec<String>, Pos)>);

impl FlagPlaces {
    /// Records that `flag` gives the setting at `keys`. Findings then name the flag, or no place.
    pub fn add(&mut self, flag: &str, keys: &[&str], sources: &mut Sources) {
        let is_in_manifests = keys.first().is_some_and(|key| IN_MANIFESTS.contains(key));
        let pos = if is_in_manifests {
            sources.mention(format!("<{flag}>"))
        } else {
            Pos::NONE
        };
        let keys = keys.iter().map(|key| (*key).to_owned());
        self.0.push((keys.collect(), pos));
    }
}

impl Config {
    /// Returns the position of an entry of a map such as `env`. Its key may contain dots.
    pub fn entry_pos(&self, path: &str, key: &str) -> Pos {
        self.tree.at(path)[key].pos
    }

    /// Returns the position of an item of a list such as `exclude`.
    pub fn item_pos(&self, path: &str, index: usize) -> Pos {
        self.item(path, index).pos
    }

    /// Returns the position of a name in `extraServiceAccounts`.
    pub fn extra_account_pos(&self, name: &str) -> Pos {
        let index = self.extra_service_accounts.iter().position(|it| it == name);
        index.map_or(Pos::NONE, |it| self.item_pos("extraServiceAccounts", it))
    }

    /// Gives `value`, which was made from an item of a list, the positions of that item's fields.
    pub fn placed_as_item(&self, mut value: Node, path: &str, index: usize) -> Node {
        copy_positions(self.item(path, index), &mut value);
        value
    }

    /// Returns a list's item. A list that a flag gave has no items, and stands for each of them.
    pub(super) fn item(&self, path: &str, index: usize) -> &Node {
        let list = self.tree.at(path);
        list.items().get(index).unwrap_or(list)
    }

    /// Returns the position of the operator's version, which only `--version` can give.
    pub fn version_flag_pos(&self) -> Pos {
        self.pos(VERSION_FLAG)
    }

    /// Replaces the positions of the settings that flags override.
    pub fn place_flags(&mut self, flags: &FlagPlaces) {
        for (keys, pos) in &flags.0 {
            let setting = keys
                .iter()
                .fold(&mut self.tree, |node, key| node.make_key(key));
            *setting = Node::default().placed(*pos);
        }
    }

    /// Makes the values of one `--set` flag point at that flag, if they go into manifests.
    pub(super) fn place_assignment(&mut self, pos: Pos) {
        for key in IN_MANIFESTS {
            if let Some(value) = self.tree.get_mut(key) {
                value.place_all(pos);
            }
        }
        for variant in self.variants.values_mut() {
            variant.place_assignment(pos);
        }
    }
}

/// Gives each node of `value` the position of the node at the same path in `written`, if any.
fn copy_positions(written: &Node, value: &mut Node) {
    value.place_all(written.pos);
    for (key, field) in written.entries() {
        if let Some(mut own) = value.remove(key) {
            copy_positions(field, &mut own);
            value.set(key, own);
        }
    }
}
