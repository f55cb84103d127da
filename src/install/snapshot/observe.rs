//! Takes a snapshot. It only reads.

use super::{Facts, LOGS, Log, Snapshot, missed_object, refusals};
use crate::cluster::{Cluster, Error};
use crate::install::marks::Release;
use crate::install::{Site, locate};
use crate::model::live::olm_v0::{self, SERVED_CATALOG};
use crate::model::live::resource::{
    CATALOG_SOURCE, CLUSTER_CATALOG, CONFIG_MAP, CSV, DEPLOYMENT, EVENT, INSTALL_PLAN, JOB, LEASE,
    OPERATOR_GROUP, POD, REPLICA_SET, Resource, SECRET,
};
use crate::model::live::workload::{Event, Job, LiveDeployment};
use crate::model::live::{Live, olm_v1};
use crate::model::olm::OlmVersion;
use crate::text::yaml::Node;

/// What a snapshot is of.
#[derive(Clone, Debug)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub enum Focus {
    /// Only the catalog of this name, which nothing subscribes to yet.
    Catalog(String),
    Operator,
}

struct Observer<'a> {
    cluster: &'a Cluster,
    site: &'a Site,
    snapshot: Snapshot,
}

pub fn observe(cluster: &Cluster, site: &Site, focus: &Focus) -> Result<Snapshot, Error> {
    let snapshot = Snapshot {
        site: site.clone(),
        focus: focus.clone(),
        now: cluster.now(),
        objects: Vec::new(),
        facts: Facts::default(),
    };
    let mut observer = Observer {
        cluster,
        site,
        snapshot,
    };
    match (focus, site.olm) {
        (Focus::Catalog(name), OlmVersion::V0) => observer.catalog_source(name, &site.namespace)?,
        (Focus::Catalog(name), OlmVersion::V1) => observer.cluster_catalog(name)?,
        (Focus::Operator, OlmVersion::V0) => observer.under_v0()?,
        (Focus::Operator, OlmVersion::V1) => observer.under_v1()?,
    }
    observer.events()?;
    observer.logs()?;
    observer.arrivals()?;

    let mut snapshot = observer.snapshot;
    snapshot.facts.refusals = refusals::standing(cluster, &snapshot)?;
    snapshot.now = cluster.now();
    Ok(snapshot)
}

impl Observer<'_> {
    fn add(&mut self, objects: impl IntoIterator<Item = Node>) {
        self.snapshot.objects.extend(objects);
    }

    /// Gives an empty result for a read that we have no right to, and that a diagnosis can do
    /// without.
    fn optional<T: Default>(&mut self, what: &str, result: Result<T, Error>) -> Result<T, Error> {
        match result {
            Err(error) if error.is_forbidden() => {
                self.snapshot.facts.forbidden.push(what.to_owned());
                Ok(T::default())
            }
            result => result,
        }
    }

    fn under_v0(&mut self) -> Result<(), Error> {
        let (cluster, site) = (self.cluster, self.site);
        let subscription = locate::subscription(cluster, site)?;
        self.add(subscription.clone());
        let groups = cluster.api(OPERATOR_GROUP, site.namespace()).list();
        let groups = self.optional(OPERATOR_GROUP.kind, groups)?;
        self.add(groups);

        if let Some(subscription) = subscription.as_ref().map(olm_v0::Subscription::of) {
            let catalog_namespace = subscription
                .catalog_namespace()
                .non_empty()
                .unwrap_or(&site.namespace);
            if let Some(catalog) = subscription.catalog().non_empty() {
                self.catalog_source(catalog, catalog_namespace)?;
            }
            self.unpack_jobs(subscription.live(), catalog_namespace)?;
            if let Some(plan) = subscription.plan().non_empty() {
                self.add(cluster.api(INSTALL_PLAN, site.namespace()).get(plan)?);
            }
        }

        self.add(locate::csvs(cluster, site)?);
        self.snapshot.facts.unready_dependency = self.unready_dependency()?;
        match self.snapshot.newest_csv() {
            Some(csv) => self.workloads(&olm_v0::owned_by(csv.live().name(), &site.namespace)),
            None => Ok(()),
        }
    }

    fn unready_dependency(&self) -> Result<Option<String>, Error> {
        let plans = self.snapshot.all(INSTALL_PLAN).map(olm_v0::InstallPlan::of);
        let planned = plans.flat_map(|plan| plan.releases().strs());
        for name in planned.filter(|name| self.snapshot.csv(name).is_none()) {
            let csv = self.cluster.api(CSV, self.site.namespace()).get(name)?;
            if csv.is_some_and(|it| olm_v0::LiveCsv::of(&it).phase() != "Succeeded") {
                return Ok(Some(name.to_owned()));
            }
        }
        Ok(None)
    }

    fn under_v1(&mut self) -> Result<(), Error> {
        let Some(object) = locate::extension(self.cluster, &self.site.package)? else {
            return Ok(());
        };
        let extension = olm_v1::ClusterExtension::of(&object);
        if let Some(catalog) = extension.catalog().non_empty() {
            self.cluster_catalog(catalog)?;
        }
        self.workloads(&olm_v1::owned_by(extension.live().name()))?;
        self.add([object]);
        Ok(())
    }

    fn catalog_source(&mut self, name: &str, namespace: &str) -> Result<(), Error> {
        let catalog = self.cluster.api(CATALOG_SOURCE, Some(namespace)).get(name);
        let Some(catalog) = self.optional(CATALOG_SOURCE.kind, catalog)? else {
            return Ok(());
        };
        let pods = self
            .cluster
            .api(POD, Some(namespace))
            .labelled(&format!("{SERVED_CATALOG}={name}"));
        let mut pods = self.optional(POD.kind, pods)?;
        pods.retain(|pod| Live::of(pod).is_owned_by(Live::of(&catalog)));
        self.add(pods);
        self.add([catalog]);
        Ok(())
    }

    fn cluster_catalog(&mut self, name: &str) -> Result<(), Error> {
        let catalog = self.cluster.api(CLUSTER_CATALOG, None).get(name);
        let catalog = self.optional(CLUSTER_CATALOG.kind, catalog)?;
        self.add(catalog);
        Ok(())
    }

    /// Adds the unfinished jobs that unpack a bundle, while the Subscription waits for one.
    fn unpack_jobs(&mut self, subscription: Live, namespace: &str) -> Result<(), Error> {
        let conditions = ["BundleUnpacking", "BundleUnpackFailed"];
        if conditions
            .iter()
            .all(|name| subscription.true_condition(name).is_none())
        {
            return Ok(());
        }
        // Only a Subscription of ours says which image it waits for.
        let wanted = Release::of(subscription).map(|release| release.bundle);
        let jobs = self.cluster.api(JOB, Some(namespace)).list();
        for object in self.optional(JOB.kind, jobs)? {
            let job = Job::of(&object);
            let image = job.unpacked_image();
            let is_awaited = image.is_some() && (wanted.is_none() || wanted.as_deref() == image);
            if is_awaited && !job.completed_at().is_set() {
                let selector = format!("job-name={}", job.live().name());
                let pods = self.cluster.api(POD, Some(namespace)).labelled(&selector);
                let pods = self.optional(POD.kind, pods)?;
                self.add(pods);
                self.add([object]);
            }
        }
        Ok(())
    }

    fn workloads(&mut self, selector: &str) -> Result<(), Error> {
        let (cluster, namespace) = (self.cluster, self.site.namespace());
        for deployment in cluster.api(DEPLOYMENT, namespace).labelled(selector)? {
            let view = LiveDeployment::of(&deployment);
            let labels = view.selector_text();
            let mut replica_sets = cluster.api(REPLICA_SET, namespace).labelled(&labels)?;
            replica_sets.retain(|it| view.is_now_served_by(Live::of(it)));
            let mut pods = cluster.api(POD, namespace).labelled(&labels)?;
            pods.retain(|pod| {
                replica_sets
                    .iter()
                    .any(|it| Live::of(pod).is_owned_by(Live::of(it)))
            });
            self.add(replica_sets);
            self.add(pods);
            self.add([deployment]);
        }
        let leases = cluster.api(LEASE, namespace).list();
        let leases = self.optional(LEASE.kind, leases)?;
        self.add(leases);
        Ok(())
    }

    fn events(&mut self) -> Result<(), Error> {
        let subjects = self
            .snapshot
            .all(POD)
            .chain(self.snapshot.all(JOB))
            .map(Live::of);
        let reads = subjects.map(|subject| {
            let selector = format!("involvedObject.uid={}", subject.uid());
            self.cluster
                .api(EVENT, subject.namespace())
                .with_fields(&selector)
        });
        for events in reads.collect::<Vec<_>>() {
            let events = self.optional(EVENT.kind, events)?;
            self.add(events);
        }
        Ok(())
    }

    /// Reads the logs of the operator's containers, and of any other container that has failed.
    fn logs(&mut self) -> Result<(), Error> {
        let operator_pods = self.snapshot.operator_pods();
        let mut logs = Vec::new();
        let mut is_forbidden = false;
        for pod in self.snapshot.pods() {
            let is_operators = operator_pods
                .iter()
                .any(|it| it.live().uid() == pod.live().uid());
            for status in pod.statuses() {
                let has_failed = status
                    .last_exit()
                    .is_some_and(|it| it.code().get() != Some(0));
                if !status.has_log() || !(is_operators || has_failed) {
                    continue;
                }
                match self.cluster.log(pod.live(), status.name().or_empty()) {
                    Ok(text) => logs.push(Log {
                        pod: pod.live().name().to_owned(),
                        container: status.name().to_string(),
                        text,
                    }),
                    // A log is also missing while its container restarts, or its node is away.
                    Err(error) => is_forbidden |= error.is_forbidden(),
                }
            }
        }
        self.snapshot.facts.logs = logs;
        if is_forbidden {
            self.snapshot.facts.forbidden.push(LOGS.to_owned());
        }
        Ok(())
    }

    /// Looks for what pods have missed, because the kubelet may take a minute to look again.
    fn arrivals(&mut self) -> Result<(), Error> {
        let mut missed = Vec::new();
        for pod in self.snapshot.pods().filter(|pod| pod.phase() == "Pending") {
            let of_events = self
                .snapshot
                .events_of(pod.live())
                .into_iter()
                .map(Event::message);
            let of_containers = pod.statuses().map(|status| status.waiting_message());
            for message in of_events.chain(of_containers) {
                missed.extend(missed_object(message.or_empty()).map(str::to_owned));
            }
        }
        missed.sort();
        missed.dedup();

        for object in missed {
            let (kind, quoted) = object.split_once(' ').unwrap_or_default();
            let resource: Resource = if kind == "secret" { SECRET } else { CONFIG_MAP };
            let exists = self
                .cluster
                .api(resource, self.site.namespace())
                .has(quoted.trim_matches('"'));
            if self.optional(resource.kind, exists)? {
                self.snapshot.facts.arrived.push(object);
            }
        }
        Ok(())
    }
}
