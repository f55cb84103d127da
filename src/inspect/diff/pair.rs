//! Matches the things of two releases by a key, such as their name.

use std::collections::BTreeMap;

/// What the two releases have under one key.
#[derive(Clone, Copy, Debug)]
pub enum Pair<T> {
    Removed(T),
    Added(T),
    /// The old one, then the new one.
    Kept(T, T),
}

/// Where one side has a key twice, the last counts.
pub fn paired<K: Ord, T: Copy>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    key_of: impl Fn(T) -> K,
) -> BTreeMap<K, Pair<T>> {
    let mut pairs = BTreeMap::new();
    for item in old {
        pairs.insert(key_of(item), Pair::Removed(item));
    }
    for item in new {
        let key = key_of(item);
        let pair = match pairs.get(&key) {
            Some(Pair::Removed(old) | Pair::Kept(old, _)) => Pair::Kept(*old, item),
            Some(Pair::Added(_)) | None => Pair::Added(item),
        };
        pairs.insert(key, pair);
    }
    pairs
}

/// What both releases have: the key, the old one and the new one.
pub fn kept<K: Ord, T: Copy>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    key_of: impl Fn(T) -> K,
) -> Vec<(K, T, T)> {
    let mut kept = Vec::new();
    for (key, pair) in paired(old, new, key_of) {
        if let Pair::Kept(old, new) = pair {
            kept.push((key, old, new));
        }
    }
    kept
}
