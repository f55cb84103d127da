//! A YAML map, stored as a `Vec` sorted by key. This is fast because manifests have very many maps,
//! and nearly all of them are small and already sorted.

use std::cmp::Ordering;

use compact_str::CompactString;

use super::Node;

/// A map with at most this many keys is searched linearly, which is faster than binary search.
const LINEAR_SEARCH_LIMIT: usize = 12;

pub type Entry = (CompactString, Node);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map(Vec<Entry>);

impl Map {
    /// Builds a map. Of duplicate keys the last wins, and each later one is passed to `repeated`.
    pub fn new(mut entries: Vec<Entry>, mut repeated: impl FnMut(&str, &Node)) -> Map {
        if !entries.is_sorted_by(|a, b| byte_order(&a.0, &b.0).is_lt()) {
            sort(&mut entries);
            entries.dedup_by(|later, kept| {
                let same = later.0 == kept.0;
                if same {
                    std::mem::swap(later, kept);
                    repeated(&kept.0, &kept.1);
                }
                same
            });
        }
        Map(entries)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub fn into_entries(self) -> Vec<Entry> {
        self.0
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        if self.0.len() <= LINEAR_SEARCH_LIMIT {
            let entry = self.0.iter().find(|(name, _)| name == key);
            return entry.map(|(_, node)| node);
        }
        let index = self.search(key).ok()?;
        Some(&self.0[index].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let index = self.search(key).ok()?;
        Some(&mut self.0[index].1)
    }

    /// Returns the value for `key`, first inserting a null value if the key is missing.
    pub fn slot(&mut self, key: &str) -> &mut Node {
        let index = match self.search(key) {
            Ok(index) => index,
            Err(index) => {
                self.0.insert(index, (key.into(), Node::default()));
                index
            }
        };
        &mut self.0[index].1
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let index = self.search(key).ok()?;
        let (_, node) = self.0.remove(index);
        Some(node)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Node) -> bool) {
        self.0.retain_mut(|(key, node)| keep(key, node));
    }

    fn search(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(name, _)| byte_order(name, key))
    }
}

/// Sorts by key. This is outside the generic `Map::new`, so that the sort is compiled only once.
fn sort(entries: &mut [Entry]) {
    entries.sort_by(|a, b| a.0.cmp(&b.0));
}

/// Compares strings bytewise. Checking the first byte inline usually avoids a call to `memcmp`.
pub fn byte_order(a: &str, b: &str) -> Ordering {
    let by_first_byte = a.as_bytes().first().cmp(&b.as_bytes().first());
    by_first_byte.then_with(|| a.cmp(b))
}
