//! Why a pod is not created, not placed on a node, or not set up there.

use std::fmt;

use super::{Subject, Symptom, containers};
use crate::finding::Code;
use crate::install::snapshot::{Snapshot, missed_object};
use crate::model::live::workload::{Event, LivePod};
use crate::model::olm::is_cert_volume;
use crate::model::view::Text;

/// A quota or an account may be a moment behind the Deployment that needs it.
const REFUSED: i64 = 10;
/// An autoscaler looks for pods without a node every ten seconds.
const UNPLACED: i64 = 20;
/// Another controller, or the operator's other pod, may be about to create what a pod misses.
pub const MISSING: i64 = 25;
/// A certificate may come from an issuer outside the cluster.
const CERTIFICATE: i64 = 120;

/// What a pod is for.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// It belongs to the operator's Deployment of this name.
    Operator(&'a str),
    Catalog,
    Unpacker,
}

impl fmt::Display for Role<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Role::Operator(deployment) => write!(f, "the pod of Deployment `{deployment}`"),
            Role::Catalog => f.write_str("the catalog's pod"),
            Role::Unpacker => f.write_str("the pod that unpacks the bundle"),
        }
    }
}

impl Role<'_> {
    fn subject(self) -> Subject {
        match self {
            Role::Operator(deployment) => Subject::Deployment(deployment.to_owned()),
            Role::Catalog | Role::Unpacker => Subject::Nothing,
        }
    }
}

pub fn refused(role: Role, message: Text) -> Symptom {
    let fix = match message.or_empty() {
        text if text.contains("PodSecurity") => {
            "give the pod and its containers the `securityContext` that is named"
        }
        text if text.contains("quota") => {
            "give each container the resources that the quota asks for, or raise the quota"
        }
        _ => "correct what the API server names",
    };
    let symptom = Symptom::new(
        Code::PodNotCreated,
        format!("the API server refuses {role}"),
        fix,
    );
    symptom
        .about(role.subject())
        .quoting("the API server", message)
        .after(REFUSED)
}

pub fn symptoms(snapshot: &Snapshot, pod: LivePod, role: Role) -> Vec<Symptom> {
    let events = snapshot.events_of(pod.live());
    let of_pod = unplaced(pod, role, &events)
        .or_else(|| rejected(pod, role))
        .or_else(|| not_set_up(snapshot, pod, role, &events));
    match of_pod {
        Some(symptom) => vec![symptom.about(role.subject())],
        None => containers::symptoms(snapshot, pod, role),
    }
}

fn unplaced(pod: LivePod, role: Role, events: &[Event]) -> Option<Symptom> {
    let condition = pod
        .live()
        .condition("PodScheduled")
        .filter(|it| it.status() == "False")?;
    let is_node_coming =
        |event: &Event| matches!(event.reason().or_empty(), "TriggeredScaleUp" | "Nominated");
    if events.iter().any(is_node_coming) {
        return None;
    }
    let fix = "lower the pod's requests, loosen its node selector, affinity or tolerations, or \
               add a node";
    let symptom = Symptom::new(
        Code::PodUnschedulable,
        format!("no node can take {role}"),
        fix,
    );
    Some(
        symptom
            .quoting("the scheduler", condition.message())
            .after(UNPLACED)
            .since(condition.changed_at()),
    )
}

/// A kubelet fails a pod that it will not admit, or that it evicts.
fn rejected(pod: LivePod, role: Role) -> Option<Symptom> {
    let reason = pod
        .reason()
        .non_empty()
        .filter(|_| pod.phase() == "Failed")?;
    let cause = format!("the node ends {role} with the reason `{reason}`");
    let symptom = Symptom::new(Code::PodNotStarted, cause, "correct what the kubelet names");
    Some(symptom.quoting("the kubelet", pod.message()).after(MISSING))
}

/// A pod's volumes and network are set up before any of its containers, and only events tell of it.
fn not_set_up(snapshot: &Snapshot, pod: LivePod, role: Role, events: &[Event]) -> Option<Symptom> {
    let is_waiting = pod.statuses().all(|it| {
        matches!(
            it.waiting_reason().or_empty(),
            "ContainerCreating" | "PodInitializing"
        )
    });
    let is_past_setup = events
        .iter()
        .any(|event| matches!(event.reason().or_empty(), "Pulling" | "Pulled"));
    if !is_waiting || is_past_setup {
        return None;
    }

    let failures = events.iter().filter_map(|&event| {
        let symptom = match event.reason().or_empty() {
            "FailedMount" => unmounted(snapshot, role, event)?,
            "FailedCreatePodSandBox" => {
                let cause = format!("the node cannot set up {role}");
                Symptom::new(Code::PodNotStarted, cause, "correct what the kubelet names")
                    .after(MISSING)
            }
            _ => return None,
        };
        Some(
            symptom
                .quoting("the kubelet", event.message())
                .since(event.first_at()),
        )
    });
    failures.min_by_key(|symptom| symptom.patience)
}

fn unmounted(snapshot: &Snapshot, role: Role, event: Event) -> Option<Symptom> {
    let message = event.message().or_empty();
    let volume = message
        .strip_prefix("MountVolume.SetUp failed for volume \"")?
        .split('"')
        .next()?;
    if has_arrived(snapshot, message) {
        return None;
    }
    let cause = format!("{role} cannot mount volume `{volume}`");
    Some(if is_cert_volume(volume) {
        let fix = "check what issues OLM's certificates, which for OLM v1 is cert-manager or the \
                   service CA";
        Symptom::new(Code::PodNotStarted, cause, fix).after(CERTIFICATE)
    } else {
        let fix = "ship what it needs in the bundle, create that first, or make the volume \
                   optional; for a serving certificate, generate with `--adopt-certs`";
        Symptom::new(Code::PodNotStarted, cause, fix).after(MISSING)
    })
}

/// Whether the Secret or ConfigMap that a message misses has been created since.
pub fn has_arrived(snapshot: &Snapshot, message: &str) -> bool {
    missed_object(message)
        .is_some_and(|missed| snapshot.facts.arrived.iter().any(|it| it == missed))
}
