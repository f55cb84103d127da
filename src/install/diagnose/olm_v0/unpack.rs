//! Whether OLM v0 has got the manifests out of a bundle's image.

use crate::finding::Code;
use crate::install::diagnose::pods::{self, Role};
use crate::install::diagnose::{Passed, Symptom, awaiting};
use crate::install::snapshot::Snapshot;
use crate::model::live::Live;
use crate::model::live::resource::JOB;
use crate::model::live::workload::{Job, LivePod};

/// A job starts a new pod after a failure, and that one may succeed.
const FAILED_PODS: usize = 2;
const RETRIES: i64 = 10;
const FIX: &str = "run `bundlesmith bundle validate` on the image, and push a corrected one";

pub fn check(snapshot: &Snapshot, subscription: Live) -> Passed {
    let failure = subscription.true_condition("BundleUnpackFailed");
    if failure.is_none() && subscription.true_condition("BundleUnpacking").is_none() {
        return Ok(());
    }

    let jobs = snapshot.all(JOB).map(Job::of);
    let mut symptoms: Vec<_> = jobs.flat_map(|job| symptoms_of(snapshot, job)).collect();
    if let Some(failure) = failure.filter(|_| symptoms.is_empty()) {
        let symptom = Symptom::new(Code::UnpackFailed, "OLM cannot unpack the bundle", FIX);
        symptoms.push(symptom.quoting("OLM", failure.message()).after(RETRIES));
    }
    Err(awaiting("OLM to unpack the bundle", symptoms))
}

fn symptoms_of(snapshot: &Snapshot, job: Job) -> Vec<Symptom> {
    let pods = snapshot
        .pods()
        .filter(|pod| pod.live().is_owned_by(job.live()));
    let (failed, others): (Vec<_>, Vec<_>) = pods.partition(|pod| pod.phase() == "Failed");
    if failed.len() >= FAILED_PODS {
        return vec![failure(snapshot, job, failed[0])];
    }
    if let Some(&pod) = others.first() {
        return pods::symptoms(snapshot, pod, Role::Unpacker);
    }

    let events = snapshot.events_of(job.live());
    let refusal = events
        .first()
        .filter(|event| event.reason() == "FailedCreate");
    let refused =
        refusal.map(|it| pods::refused(Role::Unpacker, it.message()).since(it.first_at()));
    refused.into_iter().collect()
}

fn failure(snapshot: &Snapshot, job: Job, pod: LivePod) -> Symptom {
    let cause = format!(
        "OLM cannot unpack `{}`",
        job.unpacked_image().unwrap_or_default()
    );
    let mut symptom = Symptom::new(Code::UnpackFailed, cause, FIX);
    for status in pod.statuses() {
        if status.exit().code().get().is_some_and(|code| code != 0) {
            match snapshot.log(pod, status.name().or_empty()) {
                Some(log) if !log.text.is_empty() => symptom = symptom.with_log(Some(log)),
                _ => symptom = symptom.quoting("the kubelet", status.exit().message()),
            }
        }
    }
    symptom
}
