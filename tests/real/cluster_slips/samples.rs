//! Makes one blind slip in a valid sample. We must warn exactly when the server, as strict as
//! kubectl asks it to be, would not create it.

use std::thread::sleep;
use std::time::Duration;

use bundlesmith::Finding;
use fastrand::Rng;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::part::{Files, Part, Row, Sort};
use super::slip::{self, Donors};
use super::tally::{Tally, Trial};
use super::{SLIPS_IN_A_ROW, originals};
use crate::api_client::{ApiClient, Refusal, collection_of};
use crate::cluster::{Cluster, Webhooks, seed};
use crate::support::*;

/// How many real operators' samples join ours. Each costs the server a CRD.
const REAL_SAMPLES: u64 = 6;

struct Sample {
    crd: Value,
    part: Part,
}

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn samples_are_judged_as_the_server_does() {
    let cluster = Cluster::start(Webhooks::Off);
    let server = cluster.client();
    let mut rng = Rng::with_seed(seed());
    let soak = soak();

    let own = samples_in(files_under(&testdata("samples")).values()).remove(0);
    own.install(&server).unwrap();
    let mut real = real_samples();
    rng.shuffle(&mut real);
    real.truncate((REAL_SAMPLES * soak) as usize);
    real.retain(|sample| sample.install(&server).is_ok());
    // The server holds back each request for a CRD that is under five seconds old.
    sleep(Duration::from_secs(6));
    own.ask_server(&own.part.value, &server).unwrap();
    real.retain(|sample| sample.ask_server(&sample.part.value, &server).is_ok());

    let parts: Vec<_> = real.iter().chain([&own]).map(|it| &it.part).collect();
    let donors = Donors::of(&parts);
    let mut tally = Tally::new(Row::Samples);
    while tally.slips < SLIPS_IN_A_ROW * soak {
        let sample = rng.choice(&real).filter(|_| rng.bool()).unwrap_or(&own);
        let mut part = sample.part.clone();
        let slip = slip::make(&mut part, &donors, &mut rng);
        let files = sample.bundle_showing(&part.value);
        tally.add(Trial {
            slip,
            server: sample.ask_server(&part.value, &server),
            errors: mismatches_in(&files),
            files,
        });
    }
    println!("{tally}");
    assert!(tally.is_good_enough(), "{tally}");
}

impl Sample {
    fn install(&self, server: &ApiClient) -> Result<(), Refusal> {
        // With a webhook, the server would call it to store another version.
        let mut crd = self.crd.clone();
        crd["spec"]["conversion"] = json!({"strategy": "None"});
        server.send(Method::POST, &collection_of(&crd), &crd)
    }

    fn ask_server(&self, value: &Value, server: &ApiClient) -> Result<(), Refusal> {
        let spec = &self.crd["spec"];
        let mut path = format!("/apis/{}", value["apiVersion"].as_str().unwrap());
        if spec["scope"] == "Namespaced" {
            path.push_str("/namespaces/operators");
        }
        let plural = spec["names"]["plural"].as_str().unwrap();
        let path = format!("{path}/{plural}?dryRun=All&fieldValidation=Strict");
        server.send(Method::POST, &path, value)
    }

    fn bundle_showing(&self, value: &Value) -> Files {
        let crd = Part {
            sort: Sort::Crd,
            value: self.crd.clone(),
        };
        let mut files = crd.bundle();
        let is_csv = |path: &str| path.ends_with("clusterserviceversion.yaml");
        let (_, text) = files.iter_mut().find(|(path, _)| is_csv(path)).unwrap();

        let mut csv: Value = serde_json::from_slice(text).unwrap();
        csv["metadata"]["annotations"]["alm-examples"] = json!(json!([value]).to_string());
        *text = serde_json::to_vec_pretty(&csv).unwrap();
        files
    }
}

fn mismatches_in(files: &Files) -> Vec<Finding> {
    let outcome = bundlesmith::validate(files.clone());
    let mut findings = outcome.unwrap_or_else(|failure| failure.findings);
    findings.retain(|it| it.code == "example-mismatch");
    findings
}

fn real_samples() -> Vec<Sample> {
    let folders = originals::real_manifests();
    let of_folder = |folder| samples_in(files_under(folder).values());
    folders
        .iter()
        .map(AsRef::as_ref)
        .flat_map(of_folder)
        .collect()
}

/// The first sample of each CRD, from a file or from `alm-examples`.
fn samples_in<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<Sample> {
    let mut objects = Vec::new();
    for document in texts.flat_map(|text| serde_yaml::Deserializer::from_str(text)) {
        let object = Value::deserialize(document).unwrap();
        if let Some(examples) = object["metadata"]["annotations"]["alm-examples"].as_str() {
            objects.extend(serde_json::from_str::<Vec<Value>>(examples).unwrap());
        }
        objects.push(object);
    }

    let mut samples = Vec::new();
    for crd in &objects {
        let kind = &crd["spec"]["names"]["kind"];
        if let Some(found) = objects.iter().find(|it| it["kind"] == *kind) {
            let mut value = found.clone();
            if let Some(meta) = value["metadata"].as_object_mut() {
                meta.remove("namespace");
            }
            let sort = Sort::Shipped;
            samples.push(Sample {
                crd: crd.clone(),
                part: Part { sort, value },
            });
        }
    }
    samples
}
