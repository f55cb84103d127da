//! Why a container is not pulled, not started, not staying up, or not ready.

use super::pods::{MISSING, Role, has_arrived};
use super::{Subject, Symptom};
use crate::finding::Code;
use crate::install::snapshot::Snapshot;
use crate::model::kube::workload::container::Container;
use crate::model::live::workload::{ContainerStatus, Event, Exit, LivePod};

/// The kubelet pulls again after about 15 s, which gets past a registry's hiccup.
const PULL_RETRY: i64 = 20;
/// An operator may fail once or twice while its rights or its other pods arrive.
const CRASHES: i64 = 3;
const DOWN: i64 = 25;
/// A slow start looks the same as a server that never comes up, so this is generous.
const SLOW_START: i64 = 90;
/// A server that answers 404 is up, and will not learn that path.
const WRONG_PROBE: i64 = 15;
/// Kubernetes' default for a probe's `periodSeconds`.
pub const PROBE_PERIOD: i64 = 10;

/// One container of a pod.
#[derive(Clone, Copy)]
struct Examined<'a> {
    snapshot: &'a Snapshot,
    pod: LivePod<'a>,
    role: Role<'a>,
    spec: Container<'a>,
    status: ContainerStatus<'a>,
}

pub fn symptoms(snapshot: &Snapshot, pod: LivePod, role: Role) -> Vec<Symptom> {
    let mut symptoms = Vec::new();
    for spec in pod.spec().all_containers() {
        if let Some(status) = pod.statuses().find(|it| it.name() == spec.name()) {
            symptoms.extend(
                Examined {
                    snapshot,
                    pod,
                    role,
                    spec,
                    status,
                }
                .symptom(),
            );
        }
    }
    symptoms
}

/// Whether the kubelet has just found the container dead, so that it may soon restart it.
pub fn is_failing_liveness(snapshot: &Snapshot, pod: LivePod, status: ContainerStatus) -> bool {
    let spec = pod
        .spec()
        .containers()
        .iter()
        .find(|it| it.name() == status.name());
    let period = spec.and_then(|it| it.liveness_probe().period_seconds().get());
    let event = newest_event(snapshot, pod, status, "Liveness probe ");
    let age = event
        .and_then(|it| it.last_at().time())
        .map(|time| snapshot.age(time));
    age.is_some_and(|age| age <= period.unwrap_or(PROBE_PERIOD) + 2)
}

fn newest_event<'a>(
    snapshot: &'a Snapshot,
    pod: LivePod,
    status: ContainerStatus,
    words: &str,
) -> Option<Event<'a>> {
    let mut events = snapshot.events_of(pod.live()).into_iter();
    events.find(|it| {
        it.is_about_container(status.name().or_empty()) && it.message().or_empty().contains(words)
    })
}

impl<'a> Examined<'a> {
    fn symptom(self) -> Option<Symptom> {
        let symptom = match self.status.waiting_reason().or_empty() {
            "ErrImagePull" | "ImagePullBackOff" | "InvalidImageName" | "ErrImageNeverPull" => {
                return Some(self.not_pulled());
            }
            "CreateContainerConfigError" | "CreateContainerError" => self.not_created(),
            _ => self
                .ended()
                .or_else(|| self.killed_by_probe())
                .or_else(|| self.not_ready()),
        };
        let subject = match self.role {
            Role::Operator(deployment) => Subject::Container {
                deployment: deployment.to_owned(),
                name: self.spec.name().to_string(),
            },
            Role::Catalog | Role::Unpacker => Subject::Nothing,
        };
        symptom.map(|it| it.about(subject))
    }

    fn title(self) -> String {
        format!("container `{}` in {}", self.spec.name(), self.role)
    }

    fn event(self, words: &str) -> Option<Event<'a>> {
        newest_event(self.snapshot, self.pod, self.status, words)
    }

    fn with_log(self, symptom: Symptom) -> Symptom {
        symptom.with_log(self.snapshot.log(self.pod, self.spec.name().or_empty()))
    }

    /// The fix for the operator's own containers, or else one for OLM's pods.
    fn fix(self, for_operator: &'a str) -> &'a str {
        match self.role {
            Role::Operator(_) => for_operator,
            Role::Catalog => {
                "build the catalog on an image with `/bin/opm` and `grpc_health_probe`, with \
                 `--base`"
            }
            Role::Unpacker => "check the images that OLM is set up with",
        }
    }

    fn not_pulled(self) -> Symptom {
        // While the kubelet backs off, only its event still has the registry's answer.
        let event = self.event("Failed to pull");
        let message = event.map_or(self.status.waiting_message(), Event::message);
        let is_final = matches!(
            self.status.waiting_reason().or_empty(),
            "InvalidImageName" | "ErrImageNeverPull"
        ) || ["not found", "manifest unknown"]
            .iter()
            .any(|it| message.or_empty().contains(it));

        let cause = format!(
            "the node cannot pull `{}` for {}",
            self.spec.image(),
            self.role
        );
        let (fix, subject) = match self.role {
            Role::Operator(deployment) => (
                "push the image or correct its name; for a private one, give the pod \
                 `imagePullSecrets`",
                Subject::Image {
                    deployment: deployment.to_owned(),
                    container: self.spec.name().to_string(),
                },
            ),
            Role::Catalog | Role::Unpacker => (
                "push to a registry that the nodes reach by the same name; for a private one, \
                 pass `--pull-secret`",
                Subject::Nothing,
            ),
        };
        let mut symptom = Symptom::new(Code::ImagePullFailed, cause, fix).about(subject);
        symptom.since = event.and_then(|it| it.first_at().time());
        symptom
            .quoting("the kubelet", message)
            .after(if is_final { 0 } else { PULL_RETRY })
    }

    fn not_created(self) -> Option<Symptom> {
        let message = self.status.waiting_message().or_empty();
        if has_arrived(self.snapshot, message) {
            return None;
        }
        let (fix, patience) = if message.contains("runAsNonRoot") {
            (
                "give the image a numeric `USER` other than 0, or set `runAsUser`",
                0,
            )
        } else {
            (
                "ship what it needs in the bundle, create that first, or make the reference \
                 optional",
                MISSING,
            )
        };
        let cause = format!("{} cannot be created", self.title());
        let mut symptom = Symptom::new(Code::PodNotStarted, cause, self.fix(fix));
        symptom.since = self.event(message).and_then(|it| it.first_at().time());
        Some(symptom.quoting("the kubelet", message).after(patience))
    }

    fn ended(self) -> Option<Symptom> {
        let exit = self
            .status
            .last_exit()
            .filter(|_| !self.status.running_since().is_set())?;
        let is_init = self
            .pod
            .init_statuses()
            .iter()
            .any(|it| it.name() == self.spec.name());
        let may_end = (is_init && !self.spec.is_sidecar()) || matches!(self.role, Role::Unpacker);
        if may_end && exit.code().get() == Some(0) {
            return None;
        }
        if matches!(
            exit.reason().or_empty(),
            "StartError" | "ContainerCannotRun"
        ) {
            let cause = format!("{} cannot be started", self.title());
            let fix = self.fix("correct its `command`, or the image");
            return Some(
                Symptom::new(Code::PodNotStarted, cause, fix)
                    .echoing("the runtime", exit.message()),
            );
        }

        let crashes = self.status.restarts().get().unwrap_or(0) + 1;
        Some(
            self.with_log(self.crash(exit))
                .after(if crashes >= CRASHES { 0 } else { DOWN }),
        )
    }

    fn crash(self, exit: Exit) -> Symptom {
        let title = self.title();
        if exit.reason() == "OOMKilled" {
            let cause = format!("{title} keeps running out of memory");
            return Symptom::new(
                Code::ContainerCrashed,
                cause,
                self.fix("raise its memory limit"),
            );
        }

        let code = exit.code().get().unwrap_or_default();
        let log = self.snapshot.log(self.pod, self.spec.name().or_empty());
        let mut refusals = self.snapshot.facts.refusals.iter();
        let fix = match refusals.find(|it| log.is_some_and(|log| log.text.contains(&it.line))) {
            Some(refusal) => format!(
                "let account `{}` {}, which its log shows was refused",
                refusal.account, refusal.right
            ),
            None if code == 0 => "give it a command that keeps running".to_owned(),
            None => "correct what its log names, and install again".to_owned(),
        };
        Symptom::new(
            Code::ContainerCrashed,
            format!("{title} keeps exiting with code {code}"),
            self.fix(&fix),
        )
    }

    fn killed_by_probe(self) -> Option<Symptom> {
        let kill = self.event("probe, will be restarted")?;
        let killed_at = kill.last_at().time()?;
        let is_being_killed = self
            .status
            .running_since()
            .time()
            .is_some_and(|start| start <= killed_at);
        if !is_being_killed && self.snapshot.age(killed_at) > DOWN {
            return None;
        }
        let probe = if kill.message().or_empty().contains("startup") {
            "Startup"
        } else {
            "Liveness"
        };
        let cause = format!(
            "{} is restarted because its {} probe fails",
            self.title(),
            probe.to_lowercase()
        );
        let fix = self.fix("correct the probe's port and path, or give the container more time");
        let failure = self.event(&format!("{probe} probe ")).unwrap_or(kill);
        Some(
            self.with_log(
                Symptom::new(Code::ContainerCrashed, cause, fix)
                    .echoing("the kubelet", failure.message()),
            ),
        )
    }

    fn not_ready(self) -> Option<Symptom> {
        let probe = self.spec.readiness_probe().if_set()?;
        self.status.running_since().if_set()?;
        // The kubelet restarts a container that runs out of the time that its startup probe allows.
        if self.status.ready().is_true() || !self.status.started().is_true() {
            return None;
        }

        let cause = format!("{} runs, and does not become ready", self.title());
        let fix = self.fix("correct the readiness probe's port and path, or what the log names");
        let mut symptom = Symptom::new(Code::PodNotReady, cause, fix);
        let mut patience = SLOW_START;
        if let Some(event) = self.event("Readiness probe ") {
            let message = event.message().or_empty();
            if message.contains("statuscode: 404") || message.contains("probe errored") {
                patience = WRONG_PROBE;
            }
            symptom = symptom.echoing("the kubelet", message);
        }
        let unready = self
            .pod
            .live()
            .condition("ContainersReady")
            .and_then(|it| it.changed_at().time());
        symptom.since = unready.max(self.status.running_since().time());
        Some(
            self.with_log(symptom)
                .after(patience + probe.delay_seconds().get().unwrap_or(0)),
        )
    }
}
