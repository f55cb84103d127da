//! Plays the recordings to the diagnosis, and compares what it concludes.

use serde_json::Value;

use super::{Frame, apply, folder};
use crate::finding::{Report, Severity, to_text};
use crate::install::diagnose::{State, diagnose};
use crate::install::evidence::{Mask, with_mask};
use crate::install::snapshot::{Focus, Snapshot};
use crate::install::summary;
use crate::install::watch::Patience;
use crate::text::yaml::Node;

const WELL: &str = "well";

/// Each recording, with what a watch must conclude from it, in order.
const RECORDINGS: &[(&str, &[&str])] = &[
    ("base-v0", &["pod-not-started"]),
    ("conversion-v1", &["conversion-failed"]),
    ("crash-v0", &["container-crashed"]),
    ("gitops-v1", &[WELL]),
    ("image-v1", &["image-pull-failed"]),
    ("liveness-v0", &["container-crashed"]),
    ("native-v0", &["requirement-unmet"]),
    ("node-v0", &["pod-unschedulable"]),
    // A late ConfigMap, one crash and a slow webhook. The recording ends before the trials pass.
    ("passing-v0", &[]),
    ("path-v0", &["webhook-dead"]),
    ("plan-v0", &["plan-failed"]),
    ("plan-v1", &["plan-failed"]),
    ("port-v1", &["webhook-dead"]),
    ("quota-v0", &["olm-refused"]),
    ("required-v0", &["requirement-unmet"]),
    ("required-v1", &["olm-refused"]),
    ("right-v1", &["right-refused"]),
    ("root-v0", &["pod-not-started"]),
    ("security-v1", &["pod-not-created"]),
    ("sound-v0", &[WELL]),
    ("sound-v1", &[WELL]),
    ("unpack-v0", &["pod-not-created"]),
    ("unready-v0", &["pod-not-ready"]),
    ("volume-v0", &["pod-not-started"]),
];

fn snapshots(name: &str) -> Vec<Snapshot> {
    let lines = std::fs::read_to_string(folder().join(format!("{name}.jsonl"))).unwrap();
    let mut state = Value::Null;
    let snapshots = lines.lines().map(|line| {
        apply(serde_json::from_str(line).unwrap(), &mut state);
        let Frame {
            now,
            site,
            focus,
            objects,
            facts,
        } = serde_json::from_value(state.clone()).unwrap();
        let objects = objects.into_values().map(Node::from).collect();
        Snapshot {
            site,
            focus,
            now: now.parse().unwrap(),
            objects,
            facts,
        }
    });
    snapshots.collect()
}

/// Each verdict that differs from the one before, with what is printed for it. A recording has no
/// Secret, so no value is masked.
fn verdicts(name: &str) -> Vec<(&'static str, String)> {
    let mut patience = Patience::default();
    let mut verdicts = Vec::new();
    for snapshot in snapshots(name) {
        match diagnose(&snapshot).state {
            State::Well if matches!(snapshot.focus, Focus::Operator) => {
                verdicts.push((WELL, summary::of(&snapshot)))
            }
            State::Well | State::Untried => {}
            State::Unfinished(stage) => {
                let faults = patience.faults(&snapshot, &stage.symptoms);
                let mut report = Report::default();
                report.extend(with_mask(&Mask::default(), &faults, None));
                let text =
                    anstream::adapter::strip_str(&to_text(&report, Severity::Warning)).to_string();
                verdicts.extend(faults.first().map(|it| (it.finding.code.name(), text)));
            }
        }
    }
    verdicts.dedup_by_key(|(verdict, _)| *verdict);
    verdicts
}

#[test]
fn each_recording_gets_its_verdict_and_no_other() {
    let mut printed = String::new();
    for (name, expected) in RECORDINGS {
        let (found, texts): (Vec<_>, String) = verdicts(name).into_iter().unzip();
        assert_eq!(found, *expected, "{name}:\n{texts}");
        printed += &format!("## {name}\n{texts}\n");
    }
    insta::assert_snapshot!(printed);
}

#[test]
fn each_recording_is_played() {
    assert_eq!(
        std::fs::read_dir(folder()).unwrap().count(),
        RECORDINGS.len()
    );
}
