//! Compares an old and a new map or list to decide which entries to keep, change, add or remove.

use std::collections::HashSet;

use super::pairing::{Identify, pair};
use crate::text::yaml::Node;
use crate::text::yaml::outline::Part;

/// What an edit does to one map entry or list item. Steps are listed in the new text's order.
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

/// Returns the steps that turn `old` into `new`, or `None` unless both are maps or both are lists.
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

/// Returns the steps to edit a map. New keys go in order if the map is sorted, else at the end.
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

    let add = |(key, new)| Step::Add {
        key: Some(key),
        new,
    };
    let mut steps = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        while let Some(entry) = added.next_if(|(added, _)| is_sorted && added < key) {
            steps.push(add(entry));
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
    steps.extend(added.map(add));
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
