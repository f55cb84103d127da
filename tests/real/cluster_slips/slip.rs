//! One slip at a random place, made with no knowledge of the server's rules or ours.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::additions;
use super::part::{Part, Row};

/// These say what an object is, and so where it is sent.
const FIXED: [&str; 3] = ["", "/apiVersion", "/kind"];

/// A value within an object.
struct Spot<'a> {
    pointer: String,
    /// The last two keys on the way to it. Values with the same role can stand for each other.
    role: String,
    value: &'a Value,
}

/// What the originals have in each role, to borrow from.
pub struct Donors<'a>(BTreeMap<String, Vec<&'a Value>>);

impl<'a> Donors<'a> {
    pub fn of(originals: &[&'a Part]) -> Donors<'a> {
        let mut by_role: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for original in originals {
            for spot in spots_in(&original.value) {
                by_role.entry(spot.role).or_default().push(spot.value);
            }
        }
        Donors(by_role)
    }

    pub fn pick(&self, role: &str, rng: &mut Rng) -> Option<&'a Value> {
        rng.choice(self.0.get(role)?).copied()
    }
}

/// Changes the part, and says how.
pub fn make(part: &mut Part, donors: &Donors, rng: &mut Rng) -> String {
    let before = part.value.clone();
    let spots = spots_in(&before);
    let schemas: Vec<_> = spots.iter().filter(|spot| is_schema(spot)).collect();

    loop {
        let slip = if part.row() == Row::Crds && rng.bool() {
            let spot = rng.choice(&schemas).unwrap();
            let schema = part.value.pointer_mut(&spot.pointer).unwrap();
            let added = additions::add_to(schema, donors, rng);
            format!("added {added} to {}", spot.pointer)
        } else {
            alter(&mut part.value, pick_spot(&spots, rng), donors, rng)
        };
        if part.value != before {
            return slip;
        }
    }
}

/// Half of the time every role is as likely as any other, or rare fields would never be hit.
fn pick_spot<'a>(spots: &'a [Spot<'a>], rng: &mut Rng) -> &'a Spot<'a> {
    let mut open: Vec<_> = spots.iter().collect();
    open.retain(|spot| !FIXED.contains(&spot.pointer.as_str()));
    if rng.bool() {
        let mut keys: Vec<_> = open.iter().map(|spot| last_key(&spot.role)).collect();
        keys.sort_unstable();
        keys.dedup();
        let key = rng.choice(keys).unwrap();
        open.retain(|spot| last_key(&spot.role) == key);
    }
    rng.choice(open).unwrap()
}

fn last_key(role: &str) -> &str {
    role.rsplit('/').next().unwrap()
}

fn alter(root: &mut Value, spot: &Spot, donors: &Donors, rng: &mut Rng) -> String {
    let pointer = &spot.pointer;
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let key = key.replace("~1", "/").replace("~0", "~");

    match (rng.u8(..10), root.pointer_mut(parent).unwrap()) {
        (0..2, Value::Array(items)) => {
            items.remove(key.parse().unwrap());
            format!("dropped {pointer}")
        }
        (0..2, Value::Object(map)) => {
            map.remove(&key);
            format!("dropped {pointer}")
        }
        (2..4, Value::Array(items)) => {
            items.push(spot.value.clone());
            format!("repeated {pointer}")
        }
        (2, Value::Object(map)) => {
            let mut new_key = other_text(&key, rng);
            // OLM reads a field's name in any case, and so mends this before the server sees it.
            if new_key.eq_ignore_ascii_case(&key) && !key.contains('/') {
                new_key.push('X');
            }
            map.remove(&key);
            map.insert(new_key.clone(), spot.value.clone());
            format!("renamed {pointer} to {new_key:?}")
        }
        _ => {
            let new = other_value(spot, donors, rng);
            let slip = format!("changed {pointer} to {new}");
            *root.pointer_mut(pointer).unwrap() = new;
            slip
        }
    }
}

fn other_value(spot: &Spot, donors: &Donors, rng: &mut Rng) -> Value {
    let donor = donors.pick(&spot.role, rng).unwrap();
    match (rng.u8(..12), spot.value) {
        (0, _) => additions::any_value(rng),
        (1..3, _) => donor.clone(),
        (_, Value::String(text)) => json!(other_text(text, rng)),
        (_, Value::Bool(flag)) => json!(!flag),
        (_, Value::Number(_)) => additions::any_number(rng),
        (_, Value::Object(map)) => {
            let mut map = map.clone();
            let fields = donor.as_object().cloned().unwrap_or_default();
            map.extend(rng.choice(fields.into_iter().collect::<Vec<_>>()));
            Value::Object(map)
        }
        (3..6, Value::Array(_)) => json!([]),
        (_, Value::Array(items)) => {
            let more = donor.as_array().cloned().unwrap_or_default();
            json!([items.clone(), more].concat())
        }
        (_, Value::Null) => additions::any_value(rng),
    }
}

pub fn other_text(text: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let at = rng.usize(..=letters.len());
    match rng.u8(..9) {
        0 => return String::new(),
        1 => return text.to_uppercase(),
        2 => return text.to_lowercase(),
        3 => return format!("{text}{}", "x".repeat(rng.choice([8, 60, 260]).unwrap())),
        4 => return additions::any_text(rng).to_owned(),
        5 if at < letters.len() => {
            letters.remove(at);
        }
        6 => letters.truncate(at),
        _ => {
            let marks: Vec<_> = " _-./:*%=()[]{}\\'\"!?,Z9é".chars().collect();
            letters.insert(at, rng.choice(marks).unwrap());
        }
    }
    letters.into_iter().collect()
}

fn is_schema(spot: &Spot) -> bool {
    let value = spot.value;
    let is_typed = value["type"].is_string() || value["x-kubernetes-int-or-string"] == true;
    is_typed && spot.pointer.contains("/openAPIV3Schema")
}

fn spots_in(root: &Value) -> Vec<Spot<'_>> {
    let mut spots = vec![Spot {
        pointer: String::new(),
        role: String::new(),
        value: root,
    }];
    let mut next = 0;
    while next < spots.len() {
        let children = children_of(&spots[next]);
        spots.extend(children);
        next += 1;
    }
    spots
}

fn children_of<'a>(parent: &Spot<'a>) -> Vec<Spot<'a>> {
    let child = |step: &str, key: &str, value| Spot {
        pointer: format!("{}/{step}", parent.pointer),
        role: format!("{}/{key}", last_key(&parent.role)),
        value,
    };

    let mut children = Vec::new();
    for (index, item) in parent.value.as_array().into_iter().flatten().enumerate() {
        let key = format!("{}[]", last_key(&parent.role));
        children.push(child(&index.to_string(), &key, item));
    }
    for (key, value) in parent.value.as_object().into_iter().flatten() {
        let step = key.replace('~', "~0").replace('/', "~1");
        // The names of a schema's fields are the author's, and all play one role.
        let is_field = last_key(&parent.role) == "properties";
        children.push(child(&step, if is_field { "*" } else { &step }, value));
    }
    children
}
