//! Tries a running operator's webhooks and probes. Nothing is stored: each write is a dry run.

use super::Snapshot;
use crate::cluster::{Cluster, Error, Reason};
use crate::model::kube::Object;
use crate::model::kube::crd::{Api, Crd};
use crate::model::kube::network::admission::{Client, WebhookConfiguration};
use crate::model::live::resource::{CRD, MUTATING_WEBHOOKS, Resource, VALIDATING_WEBHOOKS};
use crate::model::live::webhooks::{ConversionReview, conversion_review};
use crate::model::live::{olm_v0, olm_v1};
use crate::model::olm::SERVICE_PORT;
use crate::text::yaml::Node;

/// How many stored resources are read in each version.
const READ_RESOURCES: u32 = 20;
/// The status for an example whose name is in use, which is noticed only after admission.
pub const NAME_TAKEN: u16 = 409;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub struct Trial {
    pub check: Check,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub enum Check {
    /// Reads the operator's CRDs and webhook configurations, which the other checks need.
    Discovery,
    /// Creates an example, in a dry run.
    Example { crd: String, example: String },
    /// Calls an admission webhook's path, whatever its rules and its `failurePolicy` are.
    Webhook(String),
    /// Calls a CRD's conversion webhook.
    Converter(String),
    /// Has the conversion webhook convert an example to a version.
    Conversion { crd: String, version: String },
    /// Has the API server convert to a version: what is stored, and an example in a dry run.
    Version { crd: String, version: String },
    /// Makes the request of a container's liveness probe.
    Liveness { pod: String, container: String },
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub enum Failure {
    Forbidden(String),
    /// An answer with an HTTP status that is an error.
    Status(u16, String),
    /// An answer of the conversion webhook that has no converted object.
    NotConverted(String),
    NoAnswer,
    /// The CRD does not point to the conversion webhook that OLM v0 runs for it.
    NotWired,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let is_forbidden = error.is_forbidden();
        match error.reason {
            Reason::Refused { message, .. } if is_forbidden => Failure::Forbidden(message),
            Reason::Refused { code, message } => Failure::Status(code, message),
            _ => Failure::NoAnswer,
        }
    }
}

struct Trier<'a> {
    cluster: &'a Cluster,
    snapshot: &'a Snapshot,
    trials: Vec<Trial>,
}

pub fn run(cluster: &Cluster, snapshot: &Snapshot) -> Result<Vec<Trial>, Error> {
    let mut trier = Trier {
        cluster,
        snapshot,
        trials: Vec::new(),
    };
    match trier.registered_objects() {
        Ok(objects) => trier.try_all(&objects),
        Err(error) if error.is_forbidden() => {
            trier.record::<()>(Check::Discovery, Err(error.into()));
        }
        Err(error) => return Err(error),
    }
    trier.try_liveness_probes();
    Ok(trier.trials)
}

impl Trier<'_> {
    fn record<T>(&mut self, check: Check, result: Result<T, Failure>) -> Option<T> {
        let failure = result.as_ref().err().cloned();
        self.trials.push(Trial { check, failure });
        result.ok()
    }

    /// The operator's CRDs and webhook configurations, as the API server has them.
    fn registered_objects(&self) -> Result<Vec<Object>, Error> {
        let crds = self.cluster.api(CRD, None);
        let mut objects = Vec::new();
        let selector = match (self.snapshot.extension(), self.snapshot.newest_csv()) {
            (Some(extension), _) => {
                let selector = olm_v1::owned_by(extension.live().name());
                objects.extend(crds.labelled(&selector)?);
                selector
            }
            (None, Some(csv)) => {
                for name in csv.crd_names() {
                    objects.extend(crds.get(name)?);
                }
                olm_v0::owned_by(csv.live().name(), &self.snapshot.site.namespace)
            }
            (None, None) => return Ok(Vec::new()),
        };
        for resource in [MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS] {
            objects.extend(self.cluster.api(resource, None).labelled(&selector)?);
        }
        Ok(objects.into_iter().map(Object::new).collect())
    }

    fn try_all(&mut self, objects: &[Object]) {
        let examples = self.examples();
        for crd in objects.iter().filter_map(Object::read_as::<Crd>) {
            let is_of_crd =
                |it: &&Object| crd.served().any(|version| crd.api(version) == Api::of(it));
            let mut admitted = Vec::new();
            for example in examples.iter().filter(is_of_crd) {
                let check = Check::Example {
                    crd: crd.name().to_owned(),
                    example: example.to_string(),
                };
                let result = self.create(crd, example.api_version(), &example.node);
                if matches!(result, Err(Failure::Status(NAME_TAKEN, _))) {
                    admitted.push(example.clone());
                }
                admitted.extend(self.record(check, result).map(Object::new));
            }
            self.try_conversion(crd, &admitted);
        }

        for configuration in objects
            .iter()
            .filter_map(Object::read_as::<WebhookConfiguration>)
        {
            for webhook in configuration.webhooks() {
                let result = self.call(webhook.client(), String::new());
                self.record(Check::Webhook(webhook.name().to_string()), result);
            }
        }
    }

    /// Both OLMs copy the CSV's annotations to each pod template, and OLM v1 keeps no CSV.
    fn examples(&self) -> Vec<Object> {
        let of_csv = self.snapshot.newest_csv().map(|csv| csv.live().meta());
        let of_pods = self.snapshot.deployments().map(|it| it.template().meta());
        let mut texts = of_csv
            .into_iter()
            .chain(of_pods)
            .map(|it| it.annotations().at("alm-examples"));
        let text = texts.find_map(|it| it.non_empty()).unwrap_or_default();
        let list = Node::from_json(text).unwrap_or_default();
        list.items().iter().cloned().map(Object::new).collect()
    }

    /// A namespace that the operator watches, since its webhooks are called for no other.
    fn namespace_for(&self, crd: Crd) -> Option<&str> {
        let of_v0 = self
            .snapshot
            .newest_csv()
            .and_then(|csv| csv.targets().pop());
        let of_v1 = self
            .snapshot
            .extension()
            .and_then(|it| it.watched().non_empty());
        let watched = of_v0.or(of_v1).unwrap_or(&self.snapshot.site.namespace);
        (crd.scope() != "Cluster").then_some(watched)
    }

    fn create(&self, crd: Crd, api_version: &str, example: &Node) -> Result<Node, Failure> {
        let namespace = self.namespace_for(crd);
        let mut object = example.clone().with("apiVersion", api_version);
        object
            .make("metadata")
            .set_or_remove("namespace", namespace);
        let api = self
            .cluster
            .api(Resource::custom(crd, api_version), namespace);
        Ok(api.create_in_dry_run(&object)?)
    }

    fn try_conversion(&mut self, crd: Crd, examples: &[Object]) {
        if self
            .snapshot
            .newest_csv()
            .is_some_and(|csv| csv.awaits_conversion_in(crd))
        {
            self.record::<()>(
                Check::Converter(crd.name().to_owned()),
                Err(Failure::NotWired),
            );
            return;
        }
        let Some(webhook) = crd.conversion_webhook() else {
            return;
        };
        let result = self.call(webhook.client, String::new());
        self.record(Check::Converter(crd.name().to_owned()), result);

        let review_version = if webhook.review_versions.contains("v1") {
            "v1"
        } else {
            "v1beta1"
        };
        for served in crd.served() {
            let api_version = format!("{}/{}", crd.group(), served.name);
            let names = || (crd.name().to_owned(), served.name.to_string());
            let in_version = |(crd, version)| Check::Version { crd, version };
            let to_version = |(crd, version)| Check::Conversion { crd, version };

            let stored = self
                .cluster
                .api(Resource::custom(crd, &api_version), None)
                .first(READ_RESOURCES);
            // An empty list has been through no conversion.
            if !stored.as_ref().is_ok_and(Vec::is_empty) {
                self.record(in_version(names()), stored.map_err(Failure::from));
            }

            // A cluster may store no such resource yet, and a dry run returns only the version that
            // it was sent. So the webhook is asked for each other version directly.
            for example in examples.iter().filter(|it| it.api_version() != api_version) {
                let review = conversion_review(review_version, &example.node, &api_version);
                let result = self
                    .call(webhook.client, review.to_json())
                    .and_then(converted);
                if let Some(mut converted) = self.record(to_version(names()), result) {
                    converted.make("metadata").remove("managedFields");
                    let result = self.create(crd, &api_version, &converted);
                    self.record(in_version(names()), result);
                }
            }
        }
    }

    fn call(&self, client: Client, body: String) -> Result<String, Failure> {
        let service = client.service();
        let (Some(namespace), Some(name)) = (service.namespace().get(), service.name().get())
        else {
            // OLM always names a Service, and we call no address outside the cluster.
            return Err(Failure::NoAnswer);
        };
        let port = service.port().get().unwrap_or(SERVICE_PORT);
        Ok(self
            .cluster
            .post_to_service(namespace, name, port, service.path().or_empty(), body)?)
    }

    fn try_liveness_probes(&mut self) {
        for pod in self.snapshot.operator_pods() {
            for container in pod.spec().containers() {
                let probe = container.liveness_probe();
                let Some(port) = probe
                    .http_port()
                    .get()
                    .and_then(|it| pod.spec().port_number(it))
                else {
                    continue;
                };
                let scheme = probe.http_scheme().or_empty().to_lowercase();
                let result = self.cluster.get_from_pod(
                    pod.live(),
                    &scheme,
                    port,
                    probe.http_path().or_empty(),
                );
                let check = Check::Liveness {
                    pod: pod.live().name().to_owned(),
                    container: container.name().to_string(),
                };
                self.record(check, result.map_err(Failure::from));
            }
        }
    }
}

fn converted(answer: String) -> Result<Node, Failure> {
    let answer = Node::from_json(&answer).unwrap_or_default();
    let review = ConversionReview::of(&answer);
    match review.converted().first() {
        Some(object) if review.outcome() == "Success" => Ok(object.into()),
        _ => {
            let message = review
                .message()
                .non_empty()
                .unwrap_or("the answer has no converted object");
            Err(Failure::NotConverted(message.to_owned()))
        }
    }
}
