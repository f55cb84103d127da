//! What the server says to all that OLM would ask of it for one part.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use super::originals::shared_folder;
use super::part::{Part, Row, Sort, plain_csv};
use crate::api_client::{ApiClient, Refusal, collection_of};

/// These refusals depend on how one cluster is set up, and may hide others.
const OF_THIS_CLUSTER: [&str; 4] = [
    "not configured",
    "not in the valid range",
    "does not match the current range",
    "failed to allocate",
];

const WEBHOOK_TYPES: [&str; 2] = ["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"];

pub struct Judge {
    server: ApiClient,
    knows_csvs: bool,
}

impl Judge {
    /// Teaches the server OLM's schema, where that is at hand.
    pub fn new(server: ApiClient) -> Judge {
        let file = shared_folder().map(|it| it.join("reference/clusterserviceversions.crd.yaml"));
        let schema = file.and_then(|path| fs::read_to_string(path).ok());
        if let Some(text) = &schema {
            let crd: Value = serde_yaml::from_str(text).unwrap();
            server
                .send(Method::POST, &collection_of(&crd), &crd)
                .unwrap();
            let is_served = (0..600).any(|_| {
                sleep(Duration::from_millis(100));
                server.try_create(&plain_csv()).is_ok()
            });
            assert!(is_served, "the server takes no CSV");
        }
        Judge {
            server,
            knows_csvs: schema.is_some(),
        }
    }

    /// `None` if this server cannot tell what another would say.
    pub fn verdict(&self, part: &Part) -> Option<Result<(), Refusal>> {
        if let Err(refusal) = part.ask_server(&self.server) {
            let is_local = OF_THIS_CLUSTER.iter().any(|words| refusal.contains(words));
            return (!is_local).then_some(Err(refusal));
        }
        if has_impossible_node_port(&part.value) {
            return None;
        }
        if part.row() != Row::Csv {
            return Some(Ok(()));
        }
        if self.knows_csvs {
            return Some(self.server.try_create(&as_olm_sends_it(part).csv()));
        }
        (!is_for_the_schema(part)).then_some(Ok(()))
    }
}

/// The server refuses one only when it hands it out, which a dry run does not do.
fn has_impossible_node_port(object: &Value) -> bool {
    let ports = object["spec"]["ports"].as_array().into_iter().flatten();
    let mut numbers = ports.filter_map(|port| port["nodePort"].as_i64());
    numbers.any(|number| u16::try_from(number).is_err())
}

/// OLM's types write no port of 0, and no null in a list of strings.
fn as_olm_sends_it(part: &Part) -> Part {
    let mut part = part.clone();
    if part.value["containerPort"] == 0 {
        part.value["containerPort"] = json!(null);
    }
    fill_nulls_in_lists(&mut part.value);
    part
}

fn fill_nulls_in_lists(value: &mut Value) {
    match value {
        Value::Object(map) => map.values_mut().for_each(fill_nulls_in_lists),
        Value::Array(items) => {
            for item in items {
                if item.is_null() {
                    *item = json!("");
                }
                fill_nulls_in_lists(item);
            }
        }
        _ => {}
    }
}

/// Whether a slip shows only in the CSV itself.
fn is_for_the_schema(part: &Part) -> bool {
    match part.sort {
        Sort::Webhook => !WEBHOOK_TYPES.iter().any(|name| part.value["type"] == *name),
        _ => part.value["rules"].is_null(),
    }
}
