//! Generates random strings and YAML trees, and random mutations of them, for the property tests.

use fastrand::Rng;

use crate::text::yaml::{Node, Value};

/// Fragments to build random strings from. Most are special in YAML, Kubernetes or Go markers.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "  ", "\n", "\r\n", "\t", ": ", ":", "- ", "-", "#", " #", "'", "\"", "\\", "|",
    ">", "&a ", "*a", "!", "%", "@", "`", "?", "<<", "{", "}", "[", "]", ",", ";", "=",
    "---", "...", "~", "null", "yes", "0", "1", "08", "0x1", "1e3", ".inf", "1.", ".", "_",
    "+", "1:20", "2024-01-02", "Mi", "m", "e", "é", "😀", "\u{85}", "\u{a0}", "\u{2028}",
    "\u{feff}", "\0", "a", "word", "a rather long run of words that is folded", "/", "*",
    "type=spec", "resources=",
];

/// Returns one seeded random generator per test round. `BUNDLESMITH_SOAK` multiplies the count.
pub fn rounds(usual: u64) -> impl Iterator<Item = Rng> {
    let times = std::env::var("BUNDLESMITH_SOAK").map_or(1, |times| times.parse().unwrap());
    (0..usual * times).map(Rng::with_seed)
}

fn piece(rng: &mut Rng) -> &'static str {
    PIECES[rng.usize(..PIECES.len())]
}

pub fn text(rng: &mut Rng) -> String {
    let length = rng.usize(..9);
    (0..length).map(|_| piece(rng)).collect()
}

/// Simulates a typo, by replacing up to two characters of `text` with a random fragment.
pub fn mistype(text: &mut String, rng: &mut Rng) {
    let start = text.floor_char_boundary(rng.usize(..text.len()));
    let end = text.ceil_char_boundary(start + rng.usize(..3));
    text.replace_range(start..end, piece(rng));
}

pub fn tree(rng: &mut Rng, depth: usize) -> Node {
    let choices = if depth == 0 { 5 } else { 9 };
    match rng.u8(..choices) {
        0 => Node::default(),
        1 => rng.bool().into(),
        2 => (rng.i64(..) >> rng.u8(..64)).into(),
        3 => Value::from_float((rng.f64() - 0.5) * 10_f64.powi(rng.i32(-30..30))).into(),
        4 => text(rng).into(),
        5 | 6 => {
            let length = rng.usize(..4);
            let items: Vec<_> = (0..length).map(|_| tree(rng, depth - 1)).collect();
            items.into()
        }
        _ => {
            let length = rng.usize(..4);
            (0..length)
                .map(|_| (text(rng), tree(rng, depth - 1)))
                .collect()
        }
    }
}

/// Generates random labels from so few keys and values that two label sets often overlap.
pub fn labels(rng: &mut Rng) -> Node {
    let mut labels = Vec::new();
    for _ in 0..rng.usize(..4) {
        let key = rng.char('a'..='c');
        let value = rng.char('x'..='y');
        labels.push((key.to_string(), value.to_string()));
    }
    Node::from_iter(labels)
}

/// Returns a copy of `documents` with a few random nodes removed, duplicated or replaced.
pub fn mutated(documents: &[Node], rng: &mut Rng) -> Vec<Node> {
    let mut donors = Vec::new();
    for document in documents {
        document.walk(&mut |node| donors.push(node));
    }

    let mut changed = documents.to_vec();
    for _ in 0..rng.usize(1..4) {
        let index = rng.usize(..documents.len());
        mutate(&mut changed[index], &donors, rng);
    }
    changed
}

/// Removes, duplicates or replaces one random node in the tree. `donors` supplies replacements.
fn mutate(node: &mut Node, donors: &[&Node], rng: &mut Rng) {
    match &mut node.value {
        Value::Map(map) if !map.entries().is_empty() => {
            let index = rng.usize(..map.entries().len());
            let key = map.entries()[index].0.clone();
            if one_in(8, rng) {
                map.remove(&key);
            } else if one_in(12, rng) {
                replace(node, donors, rng);
            } else {
                mutate(map.slot(&key), donors, rng);
            }
        }
        Value::Seq(items) if !items.is_empty() && !one_in(8, rng) => {
            let index = rng.usize(..items.len());
            if one_in(6, rng) {
                items.push(items[index].clone());
            } else {
                mutate(&mut items[index], donors, rng);
            }
        }
        _ => replace(node, donors, rng),
    }
}

fn replace(node: &mut Node, donors: &[&Node], rng: &mut Rng) {
    if one_in(3, rng) {
        *node = tree(rng, 1);
        return;
    }

    let mut alike = donors.to_vec();
    alike.retain(|donor| donor.type_name() == node.type_name());
    *node = rng.choice(alike).cloned().unwrap_or_default();
}

fn one_in(chances: u8, rng: &mut Rng) -> bool {
    rng.u8(..chances) == 0
}
