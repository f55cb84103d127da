//! The status of Deployments, pods and containers, and the events and leases that they leave.

use super::{Live, live_objects};
use crate::model::kube::selector::Selector;
use crate::model::kube::workload::pod::Pod;
use crate::model::view::{Any, Flag, Int, List, Text, views};

const REVISION: &str = "deployment.kubernetes.io/revision";

views! {
    LiveDeployment {
        selector: Selector = "spec"."selector";
        template: Pod = "spec"."template";
        wanted: Int = "spec"."replicas";
        observed_generation: Int = "status"."observedGeneration";
        existing: Int = "status"."replicas";
        updated: Int = "status"."updatedReplicas";
        available: Int = "status"."availableReplicas";
    }

    LivePod {
        phase: Text = "status"."phase";
        reason: Text = "status"."reason";
        message: Text = "status"."message";
        init_statuses: List<ContainerStatus> = "status"."initContainerStatuses";
        main_statuses: List<ContainerStatus> = "status"."containerStatuses";
    }

    ContainerStatus {
        name: Text = "name";
        ready: Flag = "ready";
        /// Whether the startup probe has passed, if there is one.
        started: Flag = "started";
        restarts: Int = "restartCount";
        waiting_reason: Text = "state"."waiting"."reason";
        waiting_message: Text = "state"."waiting"."message";
        running_since: Text = "state"."running"."startedAt";
        exit: Exit = "state"."terminated";
        earlier_exit: Exit = "lastState"."terminated";
    }

    Exit {
        code: Int = "exitCode";
        reason: Text = "reason";
        message: Text = "message";
        started_at: Text = "startedAt";
        finished_at: Text = "finishedAt";
    }

    Event {
        subject_uid: Text = "involvedObject"."uid";
        /// The container that the event is about, as in `spec.containers{manager}`.
        subject_field: Text = "involvedObject"."fieldPath";
        reason: Text = "reason";
        message: Text = "message";
        first_at: Text = "firstTimestamp";
        last_at: Text = "lastTimestamp";
    }

    Lease {
        holder: Text = "spec"."holderIdentity";
        seconds: Int = "spec"."leaseDurationSeconds";
        acquired_at: Text = "spec"."acquireTime";
        renewed_at: Text = "spec"."renewTime";
    }

    Job {
        template: Pod = "spec"."template";
        completed_at: Any = "status"."completionTime";
    }
}

live_objects!(LiveDeployment, LivePod, Job);

impl LiveDeployment<'_> {
    /// Whether every pod is from the current template, and available.
    pub fn is_rolled_out(self) -> bool {
        let count = |field: Int| field.get().unwrap_or(0);
        let counts = [self.existing(), self.updated(), self.available()];
        self.is_observed()
            && counts
                .into_iter()
                .all(|it| count(it) == count(self.wanted()))
    }

    /// Whether the status is about the current `spec`.
    pub fn is_observed(self) -> bool {
        self.observed_generation().get() >= self.live().meta().generation().get()
    }

    /// Whether `replica_set` makes the pods of this Deployment's current template.
    pub fn is_now_served_by(self, replica_set: Live) -> bool {
        self.is_observed()
            && replica_set.is_owned_by(self.live())
            && replica_set.annotation(REVISION) == self.live().annotation(REVISION)
    }

    /// The selector's `matchLabels` as the text of a label selector.
    pub fn selector_text(self) -> String {
        let pairs = self.selector().pairs().iter();
        let terms: Vec<_> = pairs.map(|(key, value)| format!("{key}={value}")).collect();
        terms.join(",")
    }
}

impl<'a> LivePod<'a> {
    /// The pod's metadata and `spec`, which have the same fields as a template's.
    pub fn spec(self) -> Pod<'a> {
        Pod::of(self.node())
    }

    pub fn statuses(self) -> impl Iterator<Item = ContainerStatus<'a>> {
        self.init_statuses().iter().chain(self.main_statuses())
    }

    pub fn is_ready(self) -> bool {
        self.live().true_condition("Ready").is_some()
    }
}

impl<'a> ContainerStatus<'a> {
    /// How the container last ended, whether or not it has been started again.
    pub fn last_exit(self) -> Option<Exit<'a>> {
        self.exit().if_set().or(self.earlier_exit().if_set())
    }

    pub fn has_log(self) -> bool {
        self.running_since().is_set() || self.last_exit().is_some()
    }
}

impl Event<'_> {
    pub fn is_about_container(self, name: &str) -> bool {
        let field = self.subject_field().or_empty();
        field.ends_with(&format!("{{{name}}}"))
    }
}
