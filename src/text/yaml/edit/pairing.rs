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

/// What tells a list's item from the others, if it has anything of the sort.
pub type Identify = fn(&Node) -> Option<String>;

/// For each new item, the index of its old self: an equal item, or else the one with its identity,
/// or else the one with most fields in common. Items with different identities are never paired.
pub fn pair(old: &[Node], new: &[Node], identify: Identify) -> Vec<Option<usize>> {
    let mut pairs = Pairs {
        origins: vec![None; new.len()],
        is_taken: vec![false; old.len()],
    };
    pairs.match_by(old, new, |item| Some(item.to_json()));
    pairs.match_by(old, new, identify);

    let holders = holders_by_field(old, &pairs.is_taken);
    for candidate in best_candidates_first(new, &pairs.origins, &holders) {
        let is_free = pairs.origins[candidate.new].is_none() && !pairs.is_taken[candidate.old];
        let both = [&old[candidate.old], &new[candidate.new]];
        if is_free && both.into_iter().any(|item| identify(item).is_none()) {
            pairs.add(candidate);
        }
    }
    pairs.origins
}

struct Pairs {
    /// By the index of the new item.
    origins: Vec<Option<usize>>,
    /// By the index of the old item.
    is_taken: Vec<bool>,
}

impl Pairs {
    fn add(&mut self, pair: Candidate) {
        self.origins[pair.new] = Some(pair.old);
        self.is_taken[pair.old] = true;
    }

    /// Pairs the free items that have the same key, in their order.
    fn match_by(&mut self, old: &[Node], new: &[Node], key_of: Identify) {
        let mut free: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (index, item) in old.iter().enumerate() {
            if !self.is_taken[index]
                && let Some(key) = key_of(item)
            {
                free.entry(key).or_default().push_back(index);
            }
        }

        for (index, item) in new.iter().enumerate() {
            if self.origins[index].is_none()
                && let Some(key) = key_of(item)
                && let Some(old) = free.get_mut(&key).and_then(VecDeque::pop_front)
            {
                self.add(Candidate { new: index, old });
            }
        }
    }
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
