//! Matches the items of an edited list to the items of the original list.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use crate::text::yaml::Node;

/// When matching list items, a field value is ignored if more than this many items share it. It
/// does little to identify an item, and comparing all those items would be slow.
const MAX_ITEMS_PER_FIELD: usize = 32;

/// The indexes of an item in the new list and an item in the old list that may be the same item.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Candidate {
    new: usize,
    old: usize,
}

/// A function that returns a list item's identity, such as its `name`, or `None` if it has none.
pub type Identify = fn(&Node) -> Option<String>;

/// Returns, for each new item, the index of the matching old item: an equal item, else one with the
/// same identity, else the one sharing the most string fields. Different identities never match.
pub fn pair(old: &[Node], new: &[Node], identify: Identify) -> Vec<Option<usize>> {
    let mut pairs = Pairs {
        origins: vec![None; new.len()],
        is_taken: vec![false; old.len()],
    };
    pairs.match_by(old, new, |item| Some(item.to_json()));
    pairs.match_by(old, new, identify);

    let by_field = index_by_field(old, &pairs.is_taken);
    for candidate in best_candidates_first(new, &pairs.origins, &by_field) {
        let is_free = pairs.origins[candidate.new].is_none() && !pairs.is_taken[candidate.old];
        let both = [&old[candidate.old], &new[candidate.new]];
        if is_free && both.into_iter().any(|item| identify(item).is_none()) {
            pairs.add(candidate);
        }
    }
    pairs.origins
}

struct Pairs {
    /// For each item of the new list, the index of the old item that it was matched to, if any.
    origins: Vec<Option<usize>>,
    /// For each item of the old list, whether it has been matched to a new item.
    is_taken: Vec<bool>,
}

impl Pairs {
    fn add(&mut self, pair: Candidate) {
        self.origins[pair.new] = Some(pair.old);
        self.is_taken[pair.old] = true;
    }

    /// Matches still unmatched old and new items for which `key_of` gives the same key, in order.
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

/// Maps a field's name and value to the indexes of the unmatched old items that have that field.
type ItemsByField<'a> = HashMap<(&'a str, &'a str), Vec<usize>>;

fn index_by_field<'a>(old: &'a [Node], is_taken: &[bool]) -> ItemsByField<'a> {
    let mut by_field = ItemsByField::new();
    for (index, item) in old.iter().enumerate() {
        if is_taken[index] {
            continue;
        }
        for field in text_fields(item) {
            by_field.entry(field).or_default().push(index);
        }
    }
    by_field.retain(|_, indexes| indexes.len() <= MAX_ITEMS_PER_FIELD);
    by_field
}

fn best_candidates_first(
    new: &[Node],
    origins: &[Option<usize>],
    by_field: &ItemsByField,
) -> Vec<Candidate> {
    let mut shared_fields: HashMap<Candidate, usize> = HashMap::new();
    for (index, item) in new.iter().enumerate() {
        if origins[index].is_some() {
            continue;
        }
        for field in text_fields(item) {
            for &old in by_field.get(&field).into_iter().flatten() {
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
