//! Which item of an old list each item of a new list was made from.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use super::Node;

/// A field that more items share than this says little about any of them, and comparing them all is slow.
const TELLING: usize = 32;

/// For each new item, the index of its old self: an equal item, or else the one with most fields in common.
pub fn pair(old: &[Node], new: &[Node]) -> Vec<Option<usize>> {
    let mut equal: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (index, item) in old.iter().enumerate() {
        equal.entry(item.to_json()).or_default().push_back(index);
    }
    let mut origins: Vec<_> = new
        .iter()
        .map(|item| equal.get_mut(&item.to_json())?.pop_front())
        .collect();

    let mut holders: HashMap<_, Vec<usize>> = HashMap::new();
    for index in equal.into_values().flatten() {
        for field in text_fields(&old[index]) {
            holders.entry(field).or_default().push(index);
        }
    }
    holders.retain(|_, indexes| indexes.len() <= TELLING);
    let mut shared: HashMap<(usize, usize), usize> = HashMap::new();
    for (new_index, item) in new
        .iter()
        .enumerate()
        .filter(|(index, _)| origins[*index].is_none())
    {
        for old_index in text_fields(item)
            .filter_map(|field| holders.get(&field))
            .flatten()
        {
            *shared.entry((new_index, *old_index)).or_default() += 1;
        }
    }

    let mut candidates: Vec<_> = shared.into_iter().collect();
    candidates.sort_by_key(|(indexes, fields)| (Reverse(*fields), *indexes));
    let mut is_taken = vec![false; old.len()];
    for ((new_index, old_index), _) in candidates {
        if origins[new_index].is_none() && !is_taken[old_index] {
            origins[new_index] = Some(old_index);
            is_taken[old_index] = true;
        }
    }
    origins
}

fn text_fields(item: &Node) -> impl Iterator<Item = (&str, &str)> {
    item.entries()
        .filter_map(|(key, value)| Some((key, value.as_str()?)))
}
