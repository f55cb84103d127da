//! Random texts and trees, and random changes to them.

use fastrand::Rng;

use crate::text::yaml::{Node, Value};

/// Pieces that mean something to YAML, Kubernetes or a marker.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "  ", "\n", "\r\n", "\t", ": ", ":", "- ", "-", "#", " #", "'", "\"", "\\", "|",
    ">", "&a ", "*a", "!", "%", "@", "`", "?", "<<", "{", "}", "[", "]", ",", ";", "=",
    "---", "...", "~", "null", "yes", "0", "1", "08", "0x1", "1e3", ".inf", "1.", ".", "_",
    "+", "1:20", "2024-01-02", "Mi", "m", "e", "é", "😀", "\u{85}", "\u{a0}", "\u{2028}",
    "\u{feff}", "\0", "a", "word", "a rather long run of words that is folded", "/", "*",
    "type=spec", "resources=",
];

/// A seeded generator for each round of a test. `BUNDLESMITH_SOAK` multiplies the rounds.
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

/// Replaces a few characters of a text, or none, by a piece.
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

/// From so few keys and values that two sets often overlap.
pub fn labels(rng: &mut Rng) -> Node {
    let mut labels = Vec::new();
    for _ in 0..rng.usize(..4) {
        let key = rng.char('a'..='c');
        let value = rng.char('x'..='y');
        labels.push((key.to_string(), value.to_string()));
    }
    Node::from_iter(labels)
}

/// The documents with a few nodes removed or replaced.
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

/// Removes or replaces one node somewhere below, often with one from elsewhere in the input.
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
