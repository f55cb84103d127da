//! A typed view of a pod template, in a Deployment or in a CSV's deployment entry.

use std::collections::HashMap;

use super::container::{Container, mount_paths_in};
use super::resources::{Claim, Resources};
use super::scheduling::{PodAffinity, PodTerm};
use super::security::Security;
use super::volume::Volume;
use crate::model::kube::Object;
use crate::model::kube::meta::{Labels, Meta};
use crate::model::kube::selector::Requirement;
use crate::model::view::{Any, Dict, Flag, Int, List, PortRef, Text, View, views};

pub const DEFAULT_ACCOUNT: &str = "default";

views! {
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
        affinity: PodAffinity = "spec"."affinity"."podAffinity";
        anti_affinity: PodAffinity = "spec"."affinity"."podAntiAffinity";
        spread: List<PodTerm> = "spec"."topologySpreadConstraints";
        node_name: Text = "spec"."nodeName";
        scheduling_gates: List<Any> = "spec"."schedulingGates";
        priority: Int = "spec"."priority";
        priority_class: Text = "spec"."priorityClassName";
        preemption_policy: Text = "spec"."preemptionPolicy";
        runtime_class: Text = "spec"."runtimeClassName";
        overhead: Dict<Text> = "spec"."overhead";
        resources: Resources = "spec"."resources";
        claims: List<Claim> = "spec"."resourceClaims";
        security: Security = "spec"."securityContext";
        relabelling: Text = "spec"."securityContext"."seLinuxChangePolicy";
        fs_group: Int = "spec"."securityContext"."fsGroup";
        extra_groups: List<Int> = "spec"."securityContext"."supplementalGroups";
        sysctls: List<Sysctl> = "spec"."securityContext"."sysctls";
        host_network: Flag = "spec"."hostNetwork";
        host_pid: Flag = "spec"."hostPID";
        host_ipc: Flag = "spec"."hostIPC";
        host_users: Flag = "spec"."hostUsers";
        search_domains: List<Text> = "spec"."dnsConfig"."searches";
        grace_seconds: Int = "spec"."terminationGracePeriodSeconds";
    }

    Toleration in "core.Toleration" {
        key: Text = "key";
        operator: Text = "operator";
        value: Text = "value";
        effect: Text = "effect";
    }

    Sysctl in "core.Sysctl" {
        name: Text = "name";
    }

    NodeTerm in "core.NodeSelectorTerm" {
        expressions: List<Requirement> = "matchExpressions";
    }
}

/// A port number from a container's `ports`, with that container.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredPort<'a> {
    pub container: Container<'a>,
    pub number: i64,
}

impl<'a> Pod<'a> {
    /// Finds the pod template of any kind of workload. For a bare Pod, that is the object itself.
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

    /// The pod's ServiceAccount as OLM sees it, ignoring the deprecated `serviceAccount` field.
    pub fn account(self) -> &'a str {
        self.account_name().get().unwrap_or(DEFAULT_ACCOUNT)
    }

    /// The ServiceAccount that the pod runs as: `serviceAccountName`, or else `serviceAccount`.
    pub fn running_account(self) -> &'a str {
        let named = self.account_name().get().or(self.old_account_name().get());
        named.unwrap_or(DEFAULT_ACCOUNT)
    }

    /// The pod's containers, followed by its init containers.
    pub fn all_containers(self) -> impl Iterator<Item = Container<'a>> + Clone {
        self.containers().iter().chain(self.init_containers())
    }

    /// Maps each volume's name to the paths at which any container mounts it.
    pub fn mount_paths(self) -> HashMap<&'a str, Vec<&'a str>> {
        mount_paths_in(self.all_containers())
    }

    /// The names of the ConfigMaps that the pod uses in volumes or env vars.
    pub fn config_maps(self) -> Vec<&'a str> {
        let mounted = self.volumes().iter().flat_map(Volume::config_maps);
        let referred = self.all_containers().flat_map(Container::config_map_refs);
        let mut names: Vec<_> = mounted.map(|source| source.name()).collect();
        names.extend(referred.map(|reference| reference.name()));
        names.into_iter().filter_map(Text::non_empty).collect()
    }

    /// The `fieldPath` of each env var and file that holds one of the pod's own fields.
    pub fn downward_fields(self) -> Vec<Text<'a>> {
        let variables = self.all_containers().flat_map(Container::variables);
        let mut fields: Vec<_> = variables.map(|it| it.field_path()).collect();
        for volume in self.volumes() {
            let projected = volume
                .projections()
                .iter()
                .flat_map(|it| it.downward_files());
            let files = volume.downward_files().iter().chain(projected);
            fields.extend(files.map(|it| it.field_path()));
        }
        fields.retain(|field| field.is_set());
        fields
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

    /// Resolves a port to its number. `None` for a port name that no container declares.
    pub fn port_number(self, port: PortRef) -> Option<i64> {
        match port {
            PortRef::Number(number) => Some(number),
            PortRef::Name(_) => Some(self.declared_port(port)?.number),
        }
    }
}
