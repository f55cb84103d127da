//! Pairs up the items of an old and a new release by a key, such as their name.

use std::collections::BTreeMap;

/// An item that is only in the old release, only in the new release, or in both.
#[derive(Clone, Copy, Debug)]
pub enum Pair<T> {
    Removed(T),
    Added(T),
    /// The item is in both releases. Holds the old item, then the new item.
    Kept(T, T),
}

/// Pairs old and new items by key. If `old` or `new` repeats a key, the last such item is used.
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

/// Returns `(key, old item, new item)` for each key that is in both `old` and `new`.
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
