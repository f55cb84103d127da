//! The rules of `testdata/cel/rules.yaml`, each in a CRD of its own. `tests/real` shares this file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::testdata;

const BUDGET: u64 = 10_000_000;

#[derive(Deserialize)]
struct Table {
    schema: Value,
    costs: BTreeMap<String, u64>,
    refused: BTreeMap<String, String>,
}

pub struct Verdict {
    pub rule: String,
    pub crd: Value,
    /// Some words of the finding, if the CRD is refused.
    pub refusal: Option<String>,
}

pub fn all() -> Vec<Verdict> {
    let text = std::fs::read_to_string(testdata("cel/rules.yaml")).unwrap();
    let table: Table = serde_yaml::from_str(&text).unwrap();
    let verdict = |rule: &str, copies: u64, refusal: Option<&str>| Verdict {
        rule: rule.to_owned(),
        crd: crd_with(&table.schema, rule, copies),
        refusal: refusal.map(str::to_owned),
    };

    let mut verdicts = Vec::new();
    // The server does not say a cost, so each is pinned from both sides of the budget.
    for (rule, cost) in &table.costs {
        verdicts.push(verdict(rule, BUDGET / cost, None));
        verdicts.push(verdict(rule, BUDGET / cost + 1, Some("budget")));
    }
    for (rule, words) in &table.refused {
        verdicts.push(verdict(rule, 1, Some(words)));
    }
    verdicts
}

fn crd_with(schema: &Value, rule: &str, copies: u64) -> Value {
    let mut value = schema.clone();
    value["x-kubernetes-validations"] = json!([{"rule": rule}]);
    let spec = json!({"type": "object", "maxProperties": copies, "additionalProperties": value});
    let root = json!({"type": "object", "properties": {"spec": spec}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "probes.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Probe", "plural": "probes"},
            "versions": [
                {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}},
            ],
        },
    })
}
