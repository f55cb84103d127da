//! Strategic merge patches: maps merge by key, lists by their merge key, and null removes a field.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::keys::{self, Key, Order};
use super::{failed, invalid};
use crate::finding::Finding;
use crate::model::kube::Object;
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value};

const DIRECTIVE: &str = "$patch";

/// Records each patch list item that has `$patch: delete`, and whether it has deleted anything.
#[derive(Default)]
pub struct Deletions(BTreeMap<(Pos, String), bool>);

impl Deletions {
    /// The position and name of each `$patch: delete` item that matched nothing in any object.
    pub fn missed(&self) -> impl Iterator<Item = &(Pos, String)> {
        let missed = self.0.iter().filter(|(_, has_deleted)| !**has_deleted);
        missed.map(|(item, _)| item)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Directive {
    Merge,
    Replace,
    Delete,
}

struct Merger<'a> {
    object: &'a Object,
    deletions: &'a mut Deletions,
}

pub fn apply(
    patch: &Node,
    object: &Object,
    deletions: &mut Deletions,
) -> Result<Option<Node>, Finding> {
    let mut merger = Merger { object, deletions };
    let merged = merger.merge(object.node.clone(), patch, "")?;
    Ok(merged.map(|root| with_identity(root, &object.node)))
}

/// Restores the `apiVersion`, kind, name and namespace if a top-level `$patch: replace` lost them.
fn with_identity(mut root: Node, old: &Node) -> Node {
    for path in ["apiVersion", "kind", "metadata.name", "metadata.namespace"] {
        if root.at(path).is_null() && !old.at(path).is_null() {
            *root.make(path) = old.at(path).clone();
        }
    }
    root.placed(old.pos)
}

impl Merger<'_> {
    /// Merges `patch` into the `old` value of `field`. Returns `None` if the field is deleted.
    fn merge(&mut self, old: Node, patch: &Node, field: &str) -> Result<Option<Node>, Finding> {
        match &patch.value {
            Value::Null => Ok(None),
            Value::Map(_) => self.merge_map(old, patch),
            Value::Seq(_) => self.merge_list(old, patch, field),
            _ => Ok(Some(patch.clone())),
        }
    }

    fn merge_map(&mut self, old: Node, patch: &Node) -> Result<Option<Node>, Finding> {
        let mut map = match directive(patch)? {
            Directive::Delete => return Ok(None),
            Directive::Merge if old.is_map() => old,
            _ => Node::new(Value::Map(Default::default()), patch.pos),
        };
        for (key, value) in patch.entries() {
            if key == DIRECTIVE {
                continue;
            }
            check_key(key, value)?;
            let old = map.remove(key).unwrap_or_default();
            if let Some(merged) = self.merge(old, value, key)? {
                map.set(key, merged);
            }
        }
        Ok(Some(map))
    }

    fn merge_list(
        &mut self,
        old: Node,
        patch: &Node,
        field: &str,
    ) -> Result<Option<Node>, Finding> {
        let mut kept = old.items();
        let mut given = Vec::new();
        for item in patch.items() {
            // An item that has only a `$patch` key is a directive for the whole list.
            if item.get(DIRECTIVE).is_none() || item.entries().count() > 1 {
                given.push(item);
                continue;
            }
            match directive(item)? {
                Directive::Delete => return Ok(None),
                Directive::Replace => kept = &[],
                Directive::Merge => {}
            }
        }

        let list = match keys::of_list(self.object, field) {
            Some(key) => Node::from(self.merge_items(kept, &given, key)?).placed(old.pos),
            None if keys::is_set(self.object, field) => union(&given, kept).into(),
            None => self.replace_items(&given, field)?.into(),
        };
        Ok(Some(Node::new(list.value, list.pos.or(patch.pos))))
    }

    fn replace_items(&self, given: &[&Node], field: &str) -> Result<Vec<Node>, Finding> {
        if let Some(directive) = given.iter().find_map(|item| item.get(DIRECTIVE)) {
            let why = format!("`{field}` is replaced whole, so `$patch` cannot pick an item");
            let fix = "list the items that stay, or use a JSON patch";
            return Err(failed(directive, self.object, &why, fix));
        }
        Ok(given.iter().copied().cloned().collect())
    }

    fn merge_items(
        &mut self,
        old: &[Node],
        given: &[&Node],
        key: Key,
    ) -> Result<Vec<Node>, Finding> {
        let by_name = index_by_name(old, key);
        let order = keys::order(self.object, key, old.iter().chain(given.iter().copied()));
        let mut first = Vec::new();
        let mut in_place: Vec<_> = old.iter().cloned().map(Some).collect();
        let mut last = Vec::new();
        for item in given {
            let key = self.key_of(item, key)?;
            let name = item[key[0]].to_text();
            let namesakes = by_name.get(&(key[0], name.clone()));
            let mut matched = namesakes.cloned().unwrap_or_default();
            matched.retain(|&index| keys::agree(key, item, &old[index]));

            if directive(item)? == Directive::Delete {
                *self.deletions.0.entry((item.pos, name)).or_default() |= !matched.is_empty();
            }
            if matched.is_empty() {
                let new = self.merge_map(Node::default(), item)?;
                match order {
                    Order::NewLast => last.extend(new),
                    Order::NamedFirst | Order::NewFirst => first.extend(new),
                }
            }
            for index in matched {
                let merged = self.merge_map(in_place[index].take().unwrap_or_default(), item)?;
                match order {
                    Order::NamedFirst => first.extend(merged),
                    Order::NewFirst | Order::NewLast => in_place[index] = merged,
                }
            }
        }
        first.extend(in_place.into_iter().flatten());
        first.extend(last);
        Ok(first)
    }

    /// Chooses a patch item's merge key: the list's usual key, or `name` if the item lacks that.
    fn key_of(&self, item: &Node, usual: Key) -> Result<Key, Finding> {
        let mut keys = [usual, keys::NAME].into_iter();
        keys.find(|key| !item[key[0]].is_null()).ok_or_else(|| {
            let why = format!("this item has no `{}` to be merged by", usual[0]);
            let fix = "add that, or add the item `$patch: replace` to replace the whole list";
            failed(item, self.object, &why, fix)
        })
    }
}

/// Indexes a list's items by the value of the merge key's first field, and also by `name`.
fn index_by_name(items: &[Node], key: Key) -> HashMap<(&'static str, String), Vec<usize>> {
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for field in HashSet::from([key[0], keys::NAME[0]]) {
        for (index, item) in items.iter().enumerate() {
            let name = item[field].to_text();
            by_name.entry((field, name)).or_default().push(index);
        }
    }
    by_name
}

fn union(given: &[&Node], old: &[Node]) -> Vec<Node> {
    let mut seen = HashSet::new();
    let all = given.iter().copied().chain(old);
    all.filter(|it| seen.insert(it.to_json()))
        .cloned()
        .collect()
}

fn directive(map: &Node) -> Result<Directive, Finding> {
    let Some(word) = map.get(DIRECTIVE) else {
        return Ok(Directive::Merge);
    };
    match word.str() {
        "merge" => Ok(Directive::Merge),
        "replace" => Ok(Directive::Replace),
        "delete" => Ok(Directive::Delete),
        _ => {
            let cause = format!("`$patch` cannot be `{}`", word.to_text());
            Err(invalid(word, cause, "write `delete`, `replace` or `merge`"))
        }
    }
}

/// Rejects kubectl-only patch directives, which would otherwise be merged in as ordinary fields.
fn check_key(key: &str, value: &Node) -> Result<(), Finding> {
    let foreign = [
        "$retainKeys",
        "$setElementOrder/",
        "$deleteFromPrimitiveList/",
    ];
    if !foreign.iter().any(|start| key.starts_with(start)) {
        return Ok(());
    }
    let cause = format!("`{key}` is not a directive that a kustomization takes");
    Err(invalid(
        value,
        cause,
        "use `$patch: replace`, or a JSON patch",
    ))
}
