//! What a cluster shows of one operator at one moment.

mod observe;
mod refusals;
pub mod trials;

use jiff::Timestamp;

pub use observe::{Focus, observe};
pub use refusals::Refusal;

use super::Site;
use crate::model::live::Live;
use crate::model::live::olm_v0::{LiveCsv, Subscription};
use crate::model::live::olm_v1::ClusterExtension;
use crate::model::live::resource::{
    CLUSTER_EXTENSION, CSV, DEPLOYMENT, EVENT, POD, REPLICA_SET, Resource, SUBSCRIPTION,
};
use crate::model::live::workload::{Event, LiveDeployment, LivePod};
use crate::text::yaml::Node;
use trials::{Check, Failure, Trial};

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub site: Site,
    pub focus: Focus,
    /// The time by the API server's clock.
    pub now: Timestamp,
    /// The objects that belong to the operator or to its install. There is never a Secret.
    pub objects: Vec<Node>,
    pub facts: Facts,
}

/// What is known beyond the objects.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub struct Facts {
    pub logs: Vec<Log>,
    pub refusals: Vec<Refusal>,
    /// The Secrets and ConfigMaps, as `secret "name"`, that a pod last missed and that exist now.
    pub arrived: Vec<String>,
    /// The kinds of object, or `LOGS`, that we have no right to read.
    pub forbidden: Vec<String>,
    /// A CSV that OLM installs in the same plan, and that has not succeeded.
    pub unready_dependency: Option<String>,
    /// `None` until the operator is up, and has been tried.
    pub trials: Option<Vec<Trial>>,
}

/// Stands for containers' logs in `Facts::forbidden`.
pub const LOGS: &str = "pods/log";

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub struct Log {
    pub pod: String,
    pub container: String,
    pub text: String,
}

impl Snapshot {
    pub fn all<'a>(&'a self, resource: Resource<'a>) -> impl Iterator<Item = &'a Node> {
        let objects = self.objects.iter();
        objects.filter(move |object| Live::of(object).kind() == resource.kind)
    }

    pub fn may_read(&self, what: &str) -> bool {
        !self.facts.forbidden.iter().any(|it| it == what)
    }

    /// The whole seconds since `time`.
    pub fn age(&self, time: Timestamp) -> i64 {
        self.now.duration_since(time).as_secs()
    }

    pub fn subscription(&self) -> Option<Subscription<'_>> {
        self.all(SUBSCRIPTION).next().map(Subscription::of)
    }

    pub fn extension(&self) -> Option<ClusterExtension<'_>> {
        self.all(CLUSTER_EXTENSION).next().map(ClusterExtension::of)
    }

    /// The Subscription or the ClusterExtension.
    pub fn request(&self) -> Option<Live<'_>> {
        let subscription = self.subscription().map(Subscription::live);
        subscription.or(self.extension().map(ClusterExtension::live))
    }

    pub fn csvs(&self) -> impl Iterator<Item = LiveCsv<'_>> {
        self.all(CSV).map(LiveCsv::of)
    }

    pub fn csv(&self, name: &str) -> Option<LiveCsv<'_>> {
        self.csvs().find(|csv| csv.live().name() == name)
    }

    /// The CSV that no other replaces, which is the one that OLM is installing or has installed.
    pub fn newest_csv(&self) -> Option<LiveCsv<'_>> {
        let is_replaced =
            |old: &LiveCsv| self.csvs().any(|new| new.replaces() == old.live().name());
        self.csvs().find(|csv| !is_replaced(csv))
    }

    /// The name of the release that OLM has last put on the cluster.
    pub fn installed_release(&self) -> Option<&str> {
        match self.extension() {
            Some(extension) => extension.installed().non_empty(),
            None => Some(self.newest_csv()?.live().name()),
        }
    }

    pub fn deployments(&self) -> impl Iterator<Item = LiveDeployment<'_>> {
        self.all(DEPLOYMENT).map(LiveDeployment::of)
    }

    /// The pods that are not being deleted.
    pub fn pods(&self) -> impl Iterator<Item = LivePod<'_>> {
        self.all(POD)
            .map(LivePod::of)
            .filter(|pod| !pod.live().is_being_deleted())
    }

    /// The pods of the Deployment's current template.
    pub fn pods_of(&self, deployment: LiveDeployment) -> Vec<LivePod<'_>> {
        let mut replica_sets = self.all(REPLICA_SET).map(Live::of);
        let Some(current) = replica_sets.find(|it| deployment.is_now_served_by(*it)) else {
            return Vec::new();
        };
        self.pods()
            .filter(|pod| pod.live().is_owned_by(current))
            .collect()
    }

    /// The current pods of all the operator's Deployments.
    pub fn operator_pods(&self) -> Vec<LivePod<'_>> {
        self.deployments().flat_map(|it| self.pods_of(it)).collect()
    }

    /// The events about `object`, newest first.
    pub fn events_of(&self, object: Live) -> Vec<Event<'_>> {
        let events = self.all(EVENT).map(Event::of);
        let mut events: Vec<_> = events
            .filter(|it| it.subject_uid() == object.uid())
            .collect();
        events.sort_by_key(|event| std::cmp::Reverse(event.last_at().time()));
        events
    }

    /// A CRD into which OLM v0 has yet to write its conversion webhook, as the trials found.
    pub fn unwired_crd(&self) -> Option<&str> {
        self.facts
            .trials
            .iter()
            .flatten()
            .find_map(|trial| match (&trial.check, &trial.failure) {
                (Check::Converter(crd), Some(Failure::NotWired)) => Some(crd.as_str()),
                _ => None,
            })
    }

    pub fn log(&self, pod: LivePod, container: &str) -> Option<&Log> {
        let mut logs = self.facts.logs.iter();
        logs.find(|log| log.pod == pod.live().name() && log.container == container)
    }
}

/// The Secret or ConfigMap that a message of the kubelet misses, as `secret "name"`.
pub fn missed_object(message: &str) -> Option<&str> {
    let message = message.strip_suffix(" not found")?;
    let start = message
        .rfind("secret \"")
        .or(message.rfind("configmap \""))?;
    Some(&message[start..])
}
