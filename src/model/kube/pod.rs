//! The pods of a Deployment. These work on a Deployment and on its entry in a CSV alike.

use std::collections::HashMap;

use k8s_openapi::api::core::v1::ContainerPort;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::Object;
use super::container::Container;
use super::meta::{Labels, Meta};
use super::selector::Requirement;
use super::volume::Volume;
use crate::model::view::{Any, Dict, Int, List, PortRef, Text, View, views};
use crate::text::yaml::Node;

views! {
    /// A pod template.
    Pod in "core.PodTemplateSpec" {
        meta: Meta = "metadata";
        spec: Any = "spec";
        containers: List<Container> = "spec"."containers";
        init_containers: List<Container> = "spec"."initContainers";
        volumes: List<Volume> = "spec"."volumes";
        account_name: Text = "spec"."serviceAccountName";
        old_account_name: Text = "spec"."serviceAccount";
        tolerations: List<Toleration> = "spec"."tolerations";
        node_selector: Dict<Text> = "spec"."nodeSelector";
        required_nodes: List<NodeTerm> = "spec"."affinity"."nodeAffinity"."requiredDuringSchedulingIgnoredDuringExecution"."nodeSelectorTerms";
    }

    Toleration in "core.Toleration" {
        key: Text = "key";
        operator: Text = "operator";
        value: Text = "value";
        effect: Text = "effect";
        seconds: Int = "tolerationSeconds";
    }

    NodeTerm in "core.NodeSelectorTerm" {
        expressions: List<Requirement> = "matchExpressions";
    }
}

/// A port that a container declares.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredPort<'a> {
    pub container: Container<'a>,
    pub number: i64,
}

impl<'a> Pod<'a> {
    /// The pods of any kind of workload. A Pod is its own template.
    pub fn of_workload(object: &'a Object) -> Option<Pod<'a>> {
        let root = object.field();
        let spec = root.child("spec");
        let job = spec.child("jobTemplate").child("spec");
        let templates = [spec.child("template"), job.child("template"), root];
        let mut pods = templates.into_iter().map(Pod::from_field);
        pods.find(|pod| pod.containers().node().is_seq())
    }

    pub fn labels(self) -> Labels<'a> {
        self.meta().labels()
    }

    /// The account that OLM goes by, which ignores the old field.
    pub fn account(self) -> &'a str {
        self.account_name().get().unwrap_or(DEFAULT_ACCOUNT)
    }

    /// The account that Kubernetes runs it as, by the new or the old field.
    pub fn running_account(self) -> &'a str {
        let named = self.account_name().get().or(self.old_account_name().get());
        named.unwrap_or(DEFAULT_ACCOUNT)
    }

    /// Containers, then init containers.
    pub fn all_containers(self) -> impl Iterator<Item = Container<'a>> + Clone {
        self.containers().iter().chain(self.init_containers())
    }

    /// The paths at which each volume is mounted, in any container.
    pub fn mount_paths(self) -> HashMap<&'a str, Vec<&'a str>> {
        let mut paths: HashMap<_, Vec<_>> = HashMap::new();
        for mount in self.all_containers().flat_map(Container::mounts) {
            let of_volume = paths.entry(mount.name().or_empty()).or_default();
            of_volume.push(mount.path().or_empty());
        }
        paths
    }

    pub fn declared_port(self, target: PortRef) -> Option<DeclaredPort<'a>> {
        self.all_containers().find_map(|container| {
            let port = container.ports().iter().find(|port| match target {
                PortRef::Number(number) => port.number().get() == Some(number),
                PortRef::Name(name) => port.name().get() == Some(name),
            });
            let number = port?.number().get()?;
            Some(DeclaredPort { container, number })
        })
    }

    /// The number of a port, unless it is a name that no container declares.
    pub fn port_number(self, port: PortRef) -> Option<i64> {
        match port {
            PortRef::Number(number) => Some(number),
            PortRef::Name(_) => Some(self.declared_port(port)?.number),
        }
    }
}

/// The path from a Deployment to its pods' spec.
pub const SPEC: &str = "spec.template.spec";

pub const DEFAULT_ACCOUNT: &str = "default";

pub fn spec(deployment: &Node) -> &Node {
    &deployment["spec"]["template"]["spec"]
}

pub fn labels(deployment: &Node) -> &Node {
    &deployment["spec"]["template"]["metadata"]["labels"]
}

pub fn account(deployment: &Node) -> &str {
    spec(deployment)["serviceAccountName"]
        .as_str()
        .unwrap_or(DEFAULT_ACCOUNT)
}

pub fn containers(deployment: &Node) -> &[Node] {
    spec(deployment)["containers"].items()
}

/// Containers, then init containers.
pub fn all_containers(deployment: &Node) -> impl Iterator<Item = &Node> {
    containers(deployment)
        .iter()
        .chain(spec(deployment)["initContainers"].items())
}

pub fn volumes(deployment: &Node) -> &[Node] {
    spec(deployment)["volumes"].items()
}

/// The paths at which each volume is mounted, in any container.
pub fn mount_paths(deployment: &Node) -> HashMap<&str, Vec<&str>> {
    let mut paths: HashMap<_, Vec<_>> = HashMap::new();
    for mount in all_containers(deployment).flat_map(|container| container["volumeMounts"].items())
    {
        paths
            .entry(mount["name"].str())
            .or_default()
            .push(mount["mountPath"].str());
    }
    paths
}

/// The nodes that name a volume's Secrets, each with the source that it stands in.
pub fn secrets_of(volume: &Node) -> impl Iterator<Item = (&Node, &Node)> {
    let projected = volume
        .at("projected.sources")
        .items()
        .iter()
        .map(|source| (&source["secret"], "name"));
    let sources = [(&volume["secret"], "secretName")]
        .into_iter()
        .chain(projected);
    sources
        .map(|(source, key)| (&source[key], source))
        .filter(|(name, _)| !name.is_empty())
}

/// The container that declares a port, and the port's number.
pub fn declared_port<'a>(deployment: &'a Node, target: &IntOrString) -> Option<(&'a Node, i32)> {
    all_containers(deployment).find_map(|container| {
        let mut ports = container["ports"].view::<Vec<ContainerPort>>().into_iter();
        let port = ports.find(|port| match target {
            IntOrString::Int(number) => port.container_port == *number,
            IntOrString::String(name) => port.name.as_ref() == Some(name),
        });
        Some((container, port?.container_port))
    })
}

/// Where a Service's port leads: Kubernetes reads a missing or zero `targetPort` as that port itself.
pub fn target_port(declared: Option<IntOrString>, port: i32) -> IntOrString {
    declared
        .filter(|target| *target != IntOrString::Int(0))
        .unwrap_or(IntOrString::Int(port))
}

/// The number of a port, unless it is a name that no container declares.
pub fn port_number(deployment: &Node, port: &IntOrString) -> Option<i32> {
    match port {
        IntOrString::Int(number) => Some(*number),
        IntOrString::String(_) => declared_port(deployment, port).map(|(_, number)| number),
    }
}

/// The account that any kind of workload runs as, by its new or its old field.
pub fn workload_account(workload: &Node) -> Option<&str> {
    let specs = [SPEC, "spec.jobTemplate.spec.template.spec", "spec"].map(|path| workload.at(path));
    let spec = specs.into_iter().find(|spec| spec["containers"].is_seq())?;
    Some(
        spec["serviceAccountName"]
            .as_str()
            .or(spec["serviceAccount"].as_str())
            .unwrap_or(DEFAULT_ACCOUNT),
    )
}

pub fn port_text(port: &IntOrString) -> String {
    match port {
        IntOrString::Int(number) => number.to_string(),
        IntOrString::String(name) => name.clone(),
    }
}
