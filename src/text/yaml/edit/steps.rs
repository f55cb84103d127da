//! Works out which parts of a map or list stay, change, come and go.

use std::collections::HashSet;

use super::pairing::{Identify, pair};
use crate::text::yaml::Node;
use crate::text::yaml::outline::Part;

/// What becomes of one part of a map or list, in the order of the new text.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Keep(usize),
    Change {
        index: usize,
        old: &'a Node,
        new: &'a Node,
    },
    Add {
        key: Option<&'a str>,
        new: &'a Node,
    },
    Remove(usize),
}

/// `None` if the two are not both maps or both lists.
pub fn steps<'a>(
    parts: &'a [Part],
    old: &'a Node,
    new: &'a Node,
    identify: Identify,
) -> Option<Vec<Step<'a>>> {
    if old.is_map() && new.is_map() {
        Some(map_steps(parts, old, new))
    } else if old.is_seq() && new.is_seq() && old.items().len() == parts.len() {
        Some(list_steps(old.items(), new.items(), identify))
    } else {
        None
    }
}

/// A new key goes to its place among sorted keys, and otherwise to the end.
fn map_steps<'a>(parts: &'a [Part], old: &'a Node, new: &'a Node) -> Vec<Step<'a>> {
    let keys: Vec<_> = parts
        .iter()
        .map(|part| part.key.as_deref().unwrap_or_default())
        .collect();
    let is_sorted = keys.is_sorted();
    let written: HashSet<_> = keys.iter().collect();
    let mut added = new
        .entries()
        .filter(|(key, value)| !written.contains(key) && old.get(key) != Some(value))
        .peekable();

    let mut steps = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        while let Some((key, new)) = added.next_if(|(added, _)| is_sorted && added < key) {
            steps.push(Step::Add {
                key: Some(key),
                new,
            });
        }
        let step = match new.get(key) {
            same if same == old.get(key) => Step::Keep(index),
            Some(new) => Step::Change {
                index,
                old: &old[key],
                new,
            },
            None => Step::Remove(index),
        };
        steps.push(step);
    }
    for (key, new) in added {
        steps.push(Step::Add {
            key: Some(key),
            new,
        });
    }
    steps
}

fn list_steps<'a>(old: &'a [Node], new: &'a [Node], identify: Identify) -> Vec<Step<'a>> {
    let origins = pair(old, new, identify);
    let kept: HashSet<_> = origins.iter().flatten().collect();
    let mut removed = (0..old.len())
        .filter(|index| !kept.contains(index))
        .peekable();

    let mut steps = Vec::new();
    for (new, origin) in new.iter().zip(&origins) {
        while let Some(index) = removed.next_if(|index| Some(*index) < *origin) {
            steps.push(Step::Remove(index));
        }
        let step = match *origin {
            Some(index) if old[index] == *new => Step::Keep(index),
            Some(index) => Step::Change {
                index,
                old: &old[index],
                new,
            },
            None => Step::Add { key: None, new },
        };
        steps.push(step);
    }
    steps.extend(removed.map(Step::Remove));
    steps
}
