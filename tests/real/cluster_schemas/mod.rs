//! Changes a schema at random, stores random objects that fit the old one, and asks the API server
//! whether they still fit and are whole. Then it compares that with the verdict of `bundle diff`.
//!
//! `BUNDLESMITH_SEED` picks other cases, and `BUNDLESMITH_SOAK` multiplies their number.

mod changes;
mod judge;
mod keywords;
mod schemas;
mod values;

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::cluster::{Cluster, Webhooks, seed};
use crate::support::*;
use judge::{Judge, Verdict, crd_with};

const ROUNDS: u64 = 12;
const CASES_IN_A_ROUND: usize = 100;

/// The schema of a resource's `spec` before and after a change.
pub struct Case {
    pub old: Value,
    pub new: Value,
}

#[derive(Debug, Default)]
struct Tally {
    harmful: usize,
    missed: usize,
    harmless: usize,
    false_alarms: usize,
}

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn diff_agrees_with_the_server() {
    let cluster = Cluster::start(Webhooks::Off);
    let mut judge = Judge::new(cluster.client());
    let mut rng = Rng::with_seed(seed());
    let mut tally = Tally::default();

    // The server delays each new resource of a CRD that is seconds old, so create all CRDs first.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS * soak() {
        let cases = (0..CASES_IN_A_ROUND).map(|_| case(&mut rng));
        rounds.push(judge.prepare(cases.collect()));
    }
    for round in &rounds {
        let breaks = breaks_in(&round.cases);
        for (index, verdict) in judge.verdicts(round, &mut rng) {
            tally.add(&round.cases[index], verdict, breaks.get(&index));
        }
    }

    println!("{tally:?}");
    let drawn = (ROUNDS * soak()) as usize * CASES_IN_A_ROUND;
    assert!(tally.harmful * 4 > drawn && tally.harmless * 4 > drawn);
    assert_eq!(tally.missed, 0);
    assert!(tally.false_alarms * 50 <= tally.harmless);
}

fn case(rng: &mut Rng) -> Case {
    let mut old = schemas::object(2, rng);
    // A second change often undoes or builds on the first, which a fresh schema rarely allows.
    if rng.bool() {
        changes::make_one(&mut old, rng);
    }
    let mut new = old.clone();
    for _ in 0..*rng.choice(&[1, 1, 1, 2]).unwrap() {
        changes::make_one(&mut new, rng);
    }
    if rng.bool() {
        std::mem::swap(&mut old, &mut new);
    }
    Case { old, new }
}

/// Runs `bundle diff` with a CRD for each case, and returns a break for each index that has one.
fn breaks_in(cases: &[Case]) -> HashMap<usize, String> {
    let work = Work::new();
    work.generate("--output-dir old", &widget()).ok();
    work.generate("--output-dir new --version 0.2.0", &widget())
        .ok();
    for (index, case) in cases.iter().enumerate() {
        for (release, schema) in [("old", &case.old), ("new", &case.new)] {
            let crd = crd_with(&format!("case{index}"), json!({"spec": schema}));
            let path = format!("{release}/manifests/case{index}.yaml");
            work.write(&path, crd.to_string());
        }
    }

    let diff: Value = serde_json::from_str(&work.run("bundle diff old new -o json").out).unwrap();
    let mut breaks = HashMap::new();
    for change in diff["changes"].as_array().unwrap() {
        if change["level"] == "breaking" {
            let subject = change["subject"].as_str().unwrap();
            let (index, _) = subject["CRD `case".len()..].split_once("s.").unwrap();
            breaks.insert(index.parse().unwrap(), change["text"].to_string());
        }
    }
    breaks
}

impl Tally {
    fn add(&mut self, case: &Case, verdict: Verdict, our_break: Option<&String>) {
        let show = |what: &str, why: &str| {
            println!(
                "{what}: {why:.400}\n  old: {}\n  new: {}",
                case.old, case.new
            );
        };
        match verdict {
            Verdict::Harmful(harm) => {
                self.harmful += 1;
                if our_break.is_none() {
                    self.missed += 1;
                    show("missed", &harm);
                }
            }
            Verdict::Harmless => {
                self.harmless += 1;
                if let Some(text) = our_break {
                    self.false_alarms += 1;
                    show("false alarm", text);
                }
            }
        }
    }
}
