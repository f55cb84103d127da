//! Which item of an old list each item of a new list was made from.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use crate::text::yaml::Node;

/// A field that more items share than this says little about any of them, and comparing them all
/// is slow.
const TELLING: usize = 32;

/// An old item and a new one that may be the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Candidate {
    new: usize,
    old: usize,
}

/// For each new item, the index of its old self: an equal item, or else the one with most fields
/// in common.
pub fn pair(old: &[Node], new: &[Node]) -> Vec<Option<usize>> {
    let mut origins = pair_equal(old, new);
    let mut is_taken = vec![false; old.len()];
    for &index in origins.iter().flatten() {
        is_taken[index] = true;
    }

    let holders = holders_by_field(old, &is_taken);
    for candidate in best_candidates_first(new, &origins, &holders) {
        if origins[candidate.new].is_none() && !is_taken[candidate.old] {
            origins[candidate.new] = Some(candidate.old);
            is_taken[candidate.old] = true;
        }
    }
    origins
}

fn pair_equal(old: &[Node], new: &[Node]) -> Vec<Option<usize>> {
    let mut unpaired: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (index, item) in old.iter().enumerate() {
        unpaired.entry(item.to_json()).or_default().push_back(index);
    }

    let mut origins = Vec::new();
    for item in new {
        let equal = unpaired.get_mut(&item.to_json());
        origins.push(equal.and_then(VecDeque::pop_front));
    }
    origins
}

/// For each key and value, the old items that have it and are still free.
type Holders<'a> = HashMap<(&'a str, &'a str), Vec<usize>>;

fn holders_by_field<'a>(old: &'a [Node], is_taken: &[bool]) -> Holders<'a> {
    let mut holders = Holders::new();
    for (index, item) in old.iter().enumerate() {
        if is_taken[index] {
            continue;
        }
        for field in text_fields(item) {
            holders.entry(field).or_default().push(index);
        }
    }
    holders.retain(|_, indexes| indexes.len() <= TELLING);
    holders
}

fn best_candidates_first(
    new: &[Node],
    origins: &[Option<usize>],
    holders: &Holders,
) -> Vec<Candidate> {
    let mut shared_fields: HashMap<Candidate, usize> = HashMap::new();
    for (index, item) in new.iter().enumerate() {
        if origins[index].is_some() {
            continue;
        }
        for field in text_fields(item) {
            for &old in holders.get(&field).into_iter().flatten() {
                let candidate = Candidate { new: index, old };
                *shared_fields.entry(candidate).or_default() += 1;
            }
        }
    }

    let mut ranked: Vec<_> = shared_fields.into_iter().collect();
    ranked.sort_by_key(|&(candidate, shared)| (Reverse(shared), candidate));
    ranked.into_iter().map(|(candidate, _)| candidate).collect()
}

fn text_fields(item: &Node) -> impl Iterator<Item = (&str, &str)> {
    item.entries()
        .filter_map(|(key, value)| Some((key, value.as_str()?)))
}
