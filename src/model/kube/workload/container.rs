//! Typed views of a container and its ports, mounts and env vars.

use std::collections::HashMap;

use super::resources::Resources;
use super::security::Security;
use crate::model::view::{Any, Dict, Flag, Int, List, Port, Text, views};

views! {
    Container in "core.Container" {
        name: Text = "name";
        image: Text = "image";
        command: List<Text> = "command";
        args: List<Text> = "args";
        variables: List<Variable> = "env";
        variable_sources: List<VariableSource> = "envFrom";
        ports: List<ContainerPort> = "ports";
        mounts: List<Mount> = "volumeMounts";
        requests: Dict<Text> = "resources"."requests";
        limits: Dict<Text> = "resources"."limits";
        resources: Resources = "resources";
        devices: List<Device> = "volumeDevices";
        security: Security = "securityContext";
        restart_policy: Text = "restartPolicy";
        readiness_probe: Probe = "readinessProbe";
        liveness_probe: Probe = "livenessProbe";
        startup_probe: Probe = "startupProbe";
        start_hook_port: Port = "lifecycle"."postStart"."httpGet"."port";
        stop_hook_port: Port = "lifecycle"."preStop"."httpGet"."port";
        sleep_after_start: Int = "lifecycle"."postStart"."sleep"."seconds";
        sleep_before_stop: Int = "lifecycle"."preStop"."sleep"."seconds";
    }

    Probe in "core.Probe" {
        delay_seconds: Int = "initialDelaySeconds";
        period_seconds: Int = "periodSeconds";
        http_port: Port = "httpGet"."port";
        tcp_port: Port = "tcpSocket"."port";
        http_path: Text = "httpGet"."path";
        http_scheme: Text = "httpGet"."scheme";
    }

    ContainerPort in "core.ContainerPort" {
        name: Text = "name";
        number: Int = "containerPort";
        protocol: Text = "protocol";
        host_port: Int = "hostPort";
        host_ip: Text = "hostIP";
    }

    Mount in "core.VolumeMount" {
        name: Text = "name";
        path: Text = "mountPath";
        sub_path: Text = "subPath";
        propagation: Text = "mountPropagation";
    }

    Device in "core.VolumeDevice" {
        name: Text = "name";
        path: Text = "devicePath";
    }

    Variable in "core.EnvVar" {
        name: Text = "name";
        value: Text = "value";
        source: Any = "valueFrom";
        field_path: Text = "valueFrom"."fieldRef"."fieldPath";
        secret: KeyRef = "valueFrom"."secretKeyRef";
        config_map: KeyRef = "valueFrom"."configMapKeyRef";
        file: Any = "valueFrom"."fileKeyRef";
    }

    /// An item of `envFrom`: a Secret or ConfigMap whose keys all become env vars.
    VariableSource in "core.EnvFromSource" {
        prefix: Text = "prefix";
        secret: KeyRef = "secretRef";
        config_map: KeyRef = "configMapRef";
    }

    /// A reference to a Secret or ConfigMap in `env` or `envFrom`. Only `env` gives a `key`.
    KeyRef in "core.SecretKeySelector" {
        name: Text = "name";
        key: Text = "key";
        optional: Flag = "optional";
    }
}

impl<'a> Probe<'a> {
    pub fn port(self) -> Port<'a> {
        self.http_port().if_set().unwrap_or(self.tcp_port())
    }
}

impl Variable<'_> {
    pub fn holds_own_namespace(self) -> bool {
        self.field_path() == "metadata.namespace"
    }
}

impl<'a> Container<'a> {
    /// Whether this init container is a sidecar, which keeps running beside the main containers.
    pub fn is_sidecar(self) -> bool {
        self.restart_policy() == "Always"
    }

    /// Whether this is the sidecar that older scaffolds put in front of the metrics.
    pub fn is_rbac_proxy(self) -> bool {
        self.name() == "kube-rbac-proxy"
    }

    pub fn secret_refs(self) -> impl Iterator<Item = KeyRef<'a>> {
        let single = self.variables().iter().map(Variable::secret);
        let whole = self.variable_sources().iter().map(VariableSource::secret);
        single.chain(whole).filter_map(KeyRef::if_set)
    }

    pub fn config_map_refs(self) -> impl Iterator<Item = KeyRef<'a>> {
        let single = self.variables().iter().map(Variable::config_map);
        let sources = self.variable_sources().iter();
        let whole = sources.map(VariableSource::config_map);
        single.chain(whole).filter_map(KeyRef::if_set)
    }
}

/// Maps each volume's name to the paths at which these containers mount it.
pub fn mount_paths_in<'a>(
    containers: impl Iterator<Item = Container<'a>>,
) -> HashMap<&'a str, Vec<&'a str>> {
    let mut paths: HashMap<_, Vec<_>> = HashMap::new();
    for mount in containers.flat_map(Container::mounts) {
        let of_volume = paths.entry(mount.name().or_empty()).or_default();
        of_volume.push(mount.path().or_empty());
    }
    paths
}
