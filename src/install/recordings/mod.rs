//! Tests the diagnosis on snapshots that were recorded on a real cluster, so that it needs none.
//!
//! A file in `testdata/clusters` is one install, with one line of JSON for each change.

mod record;
mod replay;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Site;
use super::snapshot::{Facts, Focus};

/// A snapshot, in a form that can be stored as its difference from the one before.
#[derive(Serialize, Deserialize)]
struct Frame {
    now: String,
    site: Site,
    focus: Focus,
    /// By kind and name.
    objects: BTreeMap<String, Value>,
    facts: Facts,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/clusters")
}

/// The JSON merge patch that turns `old` into `new`.
fn difference(old: &Value, new: &Value) -> Value {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return new.clone();
    };
    let mut patch = Map::new();
    for key in old.keys().chain(new.keys()) {
        let [old, new] = [old, new].map(|map| map.get(key).unwrap_or(&Value::Null));
        if old != new {
            patch.insert(key.clone(), difference(old, new));
        }
    }
    Value::Object(patch)
}

fn apply(patch: Value, target: &mut Value) {
    match (patch, target) {
        (Value::Object(patch), Value::Object(target)) => {
            for (key, value) in patch {
                if value.is_null() {
                    target.remove(&key);
                } else {
                    apply(value, target.entry(key).or_insert(Value::Null));
                }
            }
        }
        (patch, target) => *target = patch,
    }
}
