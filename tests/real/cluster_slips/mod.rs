//! Makes one blind slip in a valid object, then asks both the API server and `validate`.
//!
//! `BUNDLESMITH_SEED` picks other slips, `BUNDLESMITH_SOAK` multiplies their number, and
//! `BUNDLESMITH_ROW` keeps to one row. Each disagreement is saved as a bundle in `target/tmp/slips`.

mod additions;
mod judge;
mod originals;
mod part;
mod samples;
mod slip;
mod tally;

use fastrand::Rng;

use crate::cluster::{Cluster, Webhooks, seed};
use crate::support::soak;
use judge::Judge;
use part::{Part, Row};
use slip::Donors;
use tally::{Tally, Trial};

const SLIPS_IN_A_ROW: u64 = 300;

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn validate_agrees_with_the_server() {
    let cluster = Cluster::start(Webhooks::Off);
    let judge = Judge::new(cluster.client());
    let originals = originals::all();
    let only = std::env::var("BUNDLESMITH_ROW").ok();

    let mut tallies = Vec::new();
    for row in Row::ALL {
        if only.as_ref().is_some_and(|name| name != row.name()) {
            continue;
        }
        let of_row: Vec<_> = originals.iter().filter(|it| it.row() == row).collect();
        let tally = run_row(row, &of_row, &judge);
        println!("{tally}");
        tallies.push(tally);
    }

    assert!(!tallies.is_empty(), "`BUNDLESMITH_ROW` names no row");
    for tally in tallies {
        assert!(tally.is_good_enough(), "{tally}");
    }
}

fn run_row(row: Row, originals: &[&Part], judge: &Judge) -> Tally {
    let mut rng = Rng::with_seed(seed());
    let donors = Donors::of(originals);
    let mut tally = Tally::new(row);

    // An original is judged when it is first drawn: the server takes long over a large CRD.
    let mut is_valid = vec![None; originals.len()];
    while tally.slips < SLIPS_IN_A_ROW * soak() {
        let index = rng.usize(..originals.len());
        let original = originals[index];
        let is_usable =
            *is_valid[index].get_or_insert_with(|| judge.verdict(original) == Some(Ok(())));
        if !is_usable {
            assert!(is_valid.iter().any(|it| *it != Some(false)));
            continue;
        }

        let mut part = original.clone();
        let slip = slip::make(&mut part, &donors, &mut rng);
        let Some(server) = judge.verdict(&part) else {
            continue;
        };
        let files = part.bundle();
        tally.add(Trial {
            slip,
            server,
            errors: errors_in(&files),
            files,
        });
    }
    tally
}

fn errors_in(files: &part::Files) -> Vec<bundlesmith::Finding> {
    let Err(failure) = bundlesmith::validate(files.clone()) else {
        return Vec::new();
    };
    let mut findings = failure.findings;
    findings.retain(|it| it.severity == bundlesmith::Severity::Error);
    findings
}
