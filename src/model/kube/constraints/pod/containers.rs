//! The API server's constraints on a container and its ports, env vars, probes and mounts.

use super::syntax::{
    DESCENDING_PATH, FIELD_IN_VARIABLE, HEADER_NAME, NAME_PREFIX, NAMED_PORT, NO_DOT_DOT_PATH,
    RESOURCE_FIELD, VARIABLE_NAME,
};
use crate::model::kube::constraints::Constraint::{self, *};
use crate::model::kube::constraints::Table;
use crate::model::kube::syntax::names::Form;

const KEY_SELECTOR: &[Constraint] = &[
    Required("name"),
    Named("name", Form::Subdomain),
    Required("key"),
    Named("key", Form::DataKey),
];

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("core.Container", &[
        OneOf("imagePullPolicy", &["Always", "IfNotPresent", "Never"]),
        OneOf("terminationMessagePolicy", &["File", "FallbackToLogsOnError"]),
        Unique("ports.name"),
        Unique("resizePolicy.resourceName"),
        Unique("volumeDevices.name"),
        Within("livenessProbe.successThreshold", 1..=1),
        Within("startupProbe.successThreshold", 1..=1),
        Forbidden("readinessProbe.terminationGracePeriodSeconds"),
    ]),
    ("core.ContainerPort", &[
        Named("name", Form::PortName),
        Within("containerPort", 1..=65535),
        Within("hostPort", 1..=65535),
        OneOf("protocol", &["TCP", "UDP", "SCTP"]),
    ]),
    ("core.ContainerResizePolicy", &[
        Required("resourceName"),
        OneOf("resourceName", &["cpu", "memory"]),
        Required("restartPolicy"),
        OneOf("restartPolicy", &["NotRequired", "RestartContainer"]),
    ]),
    ("core.ResourceClaim", &[Required("name"), Named("request", Form::DnsLabel)]),

    ("core.EnvVar", &[
        Required("name"),
        Matches("name", VARIABLE_NAME),
        AtMostOne(&["value", "valueFrom"]),
    ]),
    ("core.EnvVarSource", &[
        ExactlyOne(&[
            "fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef",
        ]),
        Matches("fieldRef.fieldPath", FIELD_IN_VARIABLE),
    ]),
    ("core.ObjectFieldSelector", &[OneOf("apiVersion", &["v1"]), Required("fieldPath")]),
    ("core.ResourceFieldSelector", &[
        Required("resource"),
        Matches("resource", RESOURCE_FIELD),
        When("resource", &["limits.cpu", "requests.cpu"], &[OneOf("divisor", &["1m", "1", "0"])]),
        Unless("resource", &["limits.cpu", "requests.cpu"], &[OneOf("divisor", &[
            "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei", "0",
        ])]),
    ]),
    ("core.ConfigMapKeySelector", KEY_SELECTOR),
    ("core.SecretKeySelector", KEY_SELECTOR),
    ("core.EnvFromSource", &[
        Matches("prefix", VARIABLE_NAME),
        ExactlyOne(&["configMapRef", "secretRef"]),
    ]),
    ("core.ConfigMapEnvSource", &[Required("name"), Matches("name", NAME_PREFIX)]),
    ("core.SecretEnvSource", &[Required("name"), Matches("name", NAME_PREFIX)]),

    ("core.Probe", &[
        ExactlyOne(&["httpGet", "tcpSocket", "grpc", "exec"]),
        AtLeast("initialDelaySeconds", 0),
        AtLeast("timeoutSeconds", 0),
        AtLeast("periodSeconds", 0),
        AtLeast("successThreshold", 0),
        AtLeast("failureThreshold", 0),
        AtLeast("terminationGracePeriodSeconds", 1),
    ]),
    ("core.LifecycleHandler", &[ExactlyOne(&["exec", "httpGet", "tcpSocket", "sleep"])]),
    ("core.ExecAction", &[Required("command")]),
    ("core.HTTPGetAction", &[
        Within("port", 1..=65535),
        Matches("port", NAMED_PORT),
        OneOf("scheme", &["HTTP", "HTTPS"]),
    ]),
    ("core.HTTPHeader", &[Required("name"), Matches("name", HEADER_NAME)]),
    ("core.TCPSocketAction", &[Within("port", 1..=65535), Matches("port", NAMED_PORT)]),
    ("core.GRPCAction", &[Within("port", 1..=65535)]),
    ("core.SleepAction", &[AtLeast("seconds", 0)]),

    ("core.VolumeMount", &[
        Required("mountPath"),
        AtMostOne(&["subPath", "subPathExpr"]),
        Matches("subPath", DESCENDING_PATH),
        Matches("subPathExpr", DESCENDING_PATH),
        OneOf("mountPropagation", &["None", "HostToContainer", "Bidirectional"]),
        OneOf("recursiveReadOnly", &["Disabled", "IfPossible", "Enabled"]),
        When("recursiveReadOnly", &["IfPossible", "Enabled"], &[
            Required("readOnly"),
            OneOf("mountPropagation", &["None"]),
        ]),
    ]),
    ("core.VolumeDevice", &[Required("devicePath"), Matches("devicePath", NO_DOT_DOT_PATH)]),
];
