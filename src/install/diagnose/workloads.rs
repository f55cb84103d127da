//! Whether an operator's Deployments run, and have run long enough to have shown a failure.

use jiff::Timestamp;

use super::pods::{self, Role};
use super::{Passed, Subject, Symptom, awaiting, containers, proof};
use crate::finding::Code;
use crate::install::snapshot::Snapshot;
use crate::model::kube::syntax::names::LABEL_LIMIT;
use crate::model::live::resource::LEASE;
use crate::model::live::workload::{ContainerStatus, Lease, LiveDeployment};

/// How long an operator must have run, and have led, before we take its log as clean.
const SETTLING: i64 = 5;
/// The longest that a container must outlast its previous run to count as recovered.
const LONGEST_PROBATION: i64 = 30;
/// How long after a lease has run out a candidate may still take to notice.
const ELECTION: i64 = 10;
const SCALED_DOWN: i64 = 5;
/// How much of its Deployment's name a pod keeps at least.
const NAME_KEPT: usize = 58;

pub fn check_running(snapshot: &Snapshot) -> Passed {
    let mut unfinished = Vec::new();
    let mut symptoms = Vec::new();
    for deployment in snapshot.deployments() {
        let found = symptoms_of(snapshot, deployment);
        if !deployment.is_rolled_out() || !found.is_empty() {
            unfinished.push(deployment.live().name());
        }
        symptoms.extend(found);
    }
    let Some(first) = unfinished.first() else {
        return check_has_pods(snapshot);
    };

    // An operator that may not read what it watches often never becomes ready.
    if symptoms
        .iter()
        .all(|it| it.finding.code == Code::PodNotReady)
    {
        symptoms.splice(0..0, proof::refused_rights(snapshot));
    }
    Err(awaiting(
        format!("the pods of Deployment `{first}`"),
        symptoms,
    ))
}

fn symptoms_of(snapshot: &Snapshot, deployment: LiveDeployment) -> Vec<Symptom> {
    let role = Role::Operator(deployment.live().name());
    if let Some(failure) = deployment.live().true_condition("ReplicaFailure")
        && deployment.is_observed()
        && !deployment.is_rolled_out()
    {
        return vec![pods::refused(role, failure.message()).since(failure.changed_at())];
    }
    let mut pods = snapshot.pods_of(deployment);
    // An evicted pod stays on the cluster for a while after another has taken its place.
    pods.retain(|pod| pod.phase() != "Failed" || !deployment.is_rolled_out());
    pods.into_iter()
        .flat_map(|pod| pods::symptoms(snapshot, pod, role))
        .collect()
}

fn check_has_pods(snapshot: &Snapshot) -> Passed {
    let is_off = |deployment: LiveDeployment| deployment.wanted().get() == Some(0);
    let Some(first) = snapshot
        .deployments()
        .next()
        .filter(|_| snapshot.deployments().all(is_off))
    else {
        return Ok(());
    };
    let name = first.live().name();
    let cause = format!("Deployment `{name}` has no replicas, so nothing runs");
    let symptom = Symptom::new(Code::PodNotStarted, cause, "set `replicas` to 1 or more");
    let symptom = symptom
        .about(Subject::Deployment(name.to_owned()))
        .after(SCALED_DOWN);
    Err(awaiting(
        format!("the pods of Deployment `{name}`"),
        [symptom],
    ))
}

pub fn check_steady(snapshot: &Snapshot) -> Passed {
    let unsteady = || awaiting("the operator to stay up", []);
    for pod in snapshot.operator_pods() {
        for status in pod.main_statuses() {
            let age = status.running_since().time().map(|time| snapshot.age(time));
            if age.is_some_and(|age| age < SETTLING + probation(snapshot, status))
                || containers::is_failing_liveness(snapshot, pod, status)
            {
                return Err(unsteady());
            }
        }
    }

    for lease in snapshot.all(LEASE).map(Lease::of) {
        let holder = lease.holder().or_empty();
        let is_recent =
            |time: Option<Timestamp>, seconds| time.is_some_and(|it| snapshot.age(it) < seconds);
        if snapshot
            .operator_pods()
            .iter()
            .any(|pod| holder.starts_with(pod.live().name()))
        {
            if is_recent(lease.acquired_at().time(), SETTLING) {
                return Err(unsteady());
            }
        } else if snapshot.deployments().any(|it| is_pod_of(holder, it)) {
            // The old release's pod led. The new one does nothing until that lease has run out.
            let lifetime = lease.seconds().get().unwrap_or(0) + ELECTION;
            if is_recent(lease.renewed_at().time(), lifetime) {
                return Err(awaiting("the new pod to become the leader", []));
            }
        }
    }
    Ok(())
}

/// How much longer than usual a container must run, because its previous run ended after that long.
fn probation(snapshot: &Snapshot, status: ContainerStatus) -> i64 {
    let age = |time: Option<Timestamp>| time.map_or(0, |time| snapshot.age(time));
    let exit = status.earlier_exit();
    let lifetime = age(exit.started_at().time()) - age(exit.finished_at().time());
    lifetime.clamp(0, LONGEST_PROBATION)
}

/// Whether a lease's holder, such as `name-5d4f8-x7k2p_id`, is named after a pod of the Deployment.
fn is_pod_of(holder: &str, deployment: LiveDeployment) -> bool {
    let pod = holder.split('_').next().unwrap_or_default();
    let name = deployment.live().name();
    // Kubernetes cuts a long name short, and with it the dash before the random part.
    let is_cut =
        pod.len() == LABEL_LIMIT && pod.starts_with(&name[..name.floor_char_boundary(NAME_KEPT)]);
    is_cut || pod.rsplitn(3, '-').nth(2) == Some(name)
}

/// When the operator's newest container started, as the start of what began with that container.
pub fn last_start(snapshot: &Snapshot) -> Option<Timestamp> {
    let statuses = snapshot
        .operator_pods()
        .into_iter()
        .flat_map(|pod| pod.main_statuses());
    statuses
        .filter_map(|status| status.running_since().time())
        .max()
}
