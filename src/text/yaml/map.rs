//! A map kept as a sorted list: manifests hold very many maps, nearly all tiny and already in
//! order.

use std::cmp::Ordering;

use compact_str::CompactString;

use super::Node;

/// Up to this many keys, passing over those of another length is quicker than halving.
const FEW: usize = 12;

pub type Entry = (CompactString, Node);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map(Vec<Entry>);

impl Map {
    /// The last entry of a key wins; `repeated` is told of it.
    pub fn new(mut entries: Vec<Entry>, mut repeated: impl FnMut(&str, &Node)) -> Map {
        if !entries.is_sorted_by(|a, b| byte_order(&a.0, &b.0).is_lt()) {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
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
        if self.0.len() <= FEW {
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

    /// The key's node, inserted as null if it is absent.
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

/// Most keys differ in their first byte, which settles it without a call.
pub fn byte_order(a: &str, b: &str) -> Ordering {
    let by_first_byte = a.as_bytes().first().cmp(&b.as_bytes().first());
    by_first_byte.then_with(|| a.cmp(b))
}
