//! Asks the API server what a change does to stored objects.
//!
//! A CRD is slow to set up, so one serves a whole round. It has a list for each case, whose items
//! have the case's schema. One resource therefore carries all the objects of a case.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use reqwest::Method;
use serde_json::{Map, Value, json};

use super::{Case, schemas, values};
use crate::api_client::{ApiClient, Refusal, collection_of};

/// How many draws must all pass for a change to count as harmless.
const DRAWS: usize = 3;
/// With fewer stored objects than this, a case is not judged, as harm may have gone unseen.
const ENOUGH_OBJECTS: usize = 30;

pub enum Verdict {
    Harmless,
    Harmful(String),
}

/// Schemas or objects, by the number that the server's messages name them by.
type Numbered = BTreeMap<usize, Value>;

pub struct Judge {
    client: ApiClient,
    /// How many names have been used for CRDs and resources.
    names: usize,
}

/// Some cases, and the CRDs that serve them.
pub struct Round {
    pub cases: Vec<Case>,
    old: Installed,
    new: Installed,
    /// OLM v0 validates stored objects against the new schema without filling in its defaults.
    new_without_defaults: Installed,
}

struct Installed {
    kind: String,
    /// The schemas that the server accepted.
    schemas: Numbered,
}

impl Judge {
    pub fn new(client: ApiClient) -> Judge {
        Judge { client, names: 0 }
    }

    pub fn prepare(&mut self, cases: Vec<Case>) -> Round {
        let numbered = |schema_of: fn(&Case) -> Value| cases.iter().map(schema_of).enumerate();
        Round {
            old: self.install(numbered(|it| it.old.clone()).collect()),
            new: self.install(numbered(|it| it.new.clone()).collect()),
            new_without_defaults: self.install(numbered(|it| without_defaults(&it.new)).collect()),
            cases,
        }
    }

    /// Judges each case of which the server accepts both schemas and stores enough objects.
    pub fn verdicts(&mut self, round: &Round, rng: &mut Rng) -> BTreeMap<usize, Verdict> {
        let crds = [&round.old, &round.new, &round.new_without_defaults];
        for crd in crds {
            self.wait_until_served(&crd.kind);
        }

        let mut verdicts = BTreeMap::new();
        for index in 0..round.cases.len() {
            // Each case has its own generator, so that one verdict does not alter later cases.
            let mut rng = rng.fork();
            if crds.iter().all(|crd| crd.schemas.contains_key(&index)) {
                let verdict = self.verdict(round, index, &mut rng);
                verdicts.extend(verdict.map(|verdict| (index, verdict)));
            }
        }
        verdicts
    }

    fn verdict(&mut self, round: &Round, index: usize, rng: &mut Rng) -> Option<Verdict> {
        let list = list_name(index);
        let mut known = Vec::new();
        for _ in 0..DRAWS {
            let drawn = values::objects(&round.cases[index], &known, rng);
            let stored = self.store(&round.old.kind, &list, drawn);
            for crd in [&round.new, &round.new_without_defaults] {
                if let Some(harm) = self.harm_to(&stored, &crd.kind, &list) {
                    return Some(Verdict::Harmful(harm));
                }
            }
            known.extend(stored);
        }
        (known.len() >= ENOUGH_OBJECTS).then_some(Verdict::Harmless)
    }

    fn wait_until_served(&mut self, kind: &str) {
        for _ in 0..600 {
            if self.create(kind, json!({}), "?dryRun=All").is_ok() {
                return;
            }
            sleep(Duration::from_millis(50));
        }
        panic!("the server does not serve {kind}");
    }

    /// Creates a CRD from those of the schemas that the server accepts.
    fn install(&mut self, mut schemas: Numbered) -> Installed {
        let name = self.new_name();
        loop {
            let as_list = |(index, schema): (&usize, &Value)| {
                let list = json!({"type": "array", "items": with_number_ranges(schema)});
                (list_name(*index), list)
            };
            let lists: Map<_, _> = schemas.iter().map(as_list).collect();
            let crd = crd_with(&name, lists.into());
            let Err(refusal) = self.client.send(Method::POST, &collection_of(&crd), &crd) else {
                let kind = crd["spec"]["names"]["kind"].as_str().unwrap().to_owned();
                return Installed { kind, schemas };
            };
            let before = schemas.len();
            schemas.retain(|index, _| !refusal.contains(&list_name(*index)));
            assert!(schemas.len() < before, "{refusal}");
        }
    }

    /// Stores those of the objects that the server accepts, and returns them as it stored them.
    fn store(&mut self, kind: &str, list: &str, mut objects: Vec<Value>) -> Vec<Value> {
        loop {
            let refusal = match self.create(kind, json!({list: objects}), "") {
                Ok(stored) => return stored[list].as_array().unwrap().clone(),
                Err(refusal) => refusal,
            };
            let before = objects.len();
            let is_named = |index| refusal.contains(&format!("{list}[{index}]"));
            let numbered = objects.into_iter().enumerate();
            let accepted = numbered.filter(|(index, _)| !is_named(*index));
            objects = accepted.map(|(_, object)| object).collect();
            // A few refusals name no object, so halve the list until the culprit is gone.
            if objects.len() == before {
                assert!(before > 0, "{refusal}");
                objects.truncate(before / 2);
            }
        }
    }

    /// Tries to create the stored objects anew, as an update would overlook unchanged faults.
    fn harm_to(&mut self, stored: &[Value], kind: &str, list: &str) -> Option<String> {
        match self.create(kind, json!({list: stored}), "?dryRun=All") {
            Err(refusal) => Some(refusal),
            Ok(created) => {
                let mut pairs = stored.iter().zip(created[list].as_array().unwrap());
                let (before, after) = pairs.find(|(before, after)| !is_whole(before, after))?;
                Some(format!("{before} becomes {after}"))
            }
        }
    }

    fn create(&mut self, kind: &str, mut resource: Value, query: &str) -> Result<Value, Refusal> {
        resource["apiVersion"] = json!("example.com/v1");
        resource["kind"] = json!(kind);
        resource["metadata"] = json!({"name": self.new_name()});
        let plural = format!("{}s", kind.to_lowercase());
        let path = format!("/apis/example.com/v1/{plural}{query}");
        self.client.exchange(Method::POST, &path, &resource)
    }

    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("name{}", self.names)
    }
}

/// The letter at the end keeps one name from being the start of another.
fn list_name(index: usize) -> String {
    format!("case{index}x")
}

/// A CRD whose resources have these `properties`.
pub fn crd_with(singular: &str, properties: Value) -> Value {
    let kind = singular[..1].to_uppercase() + &singular[1..];
    let schema = json!({"type": "object", "properties": properties});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{singular}s.example.com")},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": kind, "plural": format!("{singular}s")},
            "versions": [
                {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}
            ],
        },
    })
}

/// Spells out the ranges of `int32` and `float`. OLM v0 enforces them, but Kubernetes 1.34 does not.
fn with_number_ranges(schema: &Value) -> Value {
    let mut ranged = schema.clone();
    for pointer in schemas::places(schema) {
        let place = ranged.pointer_mut(&pointer).unwrap();
        let range = match (place["type"].as_str(), place["format"].as_str()) {
            (Some("integer"), Some("int32")) => json!({"minimum": i32::MIN, "maximum": i32::MAX}),
            // A bound beyond 64 bits would refuse all integers, and no drawn float comes near it.
            (Some("number"), Some("float")) => json!({"minimum": -1e18, "maximum": 1e18}),
            _ => continue,
        };
        let mut branches = place["allOf"].as_array().cloned().unwrap_or_default();
        branches.push(range);
        place["allOf"] = branches.into();
    }
    ranged
}

fn without_defaults(schema: &Value) -> Value {
    let mut bare = schema.clone();
    for pointer in schemas::places(schema) {
        schemas::remove(bare.pointer_mut(&pointer).unwrap(), "default");
    }
    bare
}

/// Whether `after` still has all that `before` has. It may have gained defaults.
fn is_whole(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::Object(fields), Value::Object(kept)) => fields
            .iter()
            .all(|(name, value)| kept.get(name).is_some_and(|it| is_whole(value, it))),
        (Value::Array(items), Value::Array(kept)) => {
            items.len() == kept.len() && items.iter().zip(kept).all(|(a, b)| is_whole(a, b))
        }
        _ => before == after,
    }
}
