//! The API server's constraints on a Deployment and its pod template.
//!
//! A field that has a default is not marked `Required`. Constraints that `fields.txt` already gives
//! as `;required` or `;unique` are not repeated, since OLM's CSV schema enforces those first.

pub mod containers;
pub mod scheduling;
pub mod security;
pub mod syntax;
pub mod volumes;

use super::Constraint::*;
use super::Table;
use crate::model::kube::syntax::names::Form;
use syntax::{IP_ADDRESS, PERCENT_UP_TO_100, PERCENTAGE, SEARCH_DOMAIN};

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("apps.DeploymentSpec", &[
        AtLeast("replicas", 0),
        AtLeast("minReadySeconds", 0),
        AtLeast("revisionHistoryLimit", 0),
    ]),
    ("apps.DeploymentStrategy", &[
        OneOf("type", &["RollingUpdate", "Recreate"]),
        When("type", &["Recreate"], &[Forbidden("rollingUpdate")]),
    ]),
    ("apps.RollingUpdateDeployment", &[
        AtLeast("maxSurge", 0),
        Matches("maxSurge", PERCENTAGE),
        AtLeast("maxUnavailable", 0),
        Matches("maxUnavailable", PERCENT_UP_TO_100),
    ]),
    ("core.PodSpec", &[
        // The next three constraints apply to a Deployment's pod template, but not to a bare Pod.
        OneOf("restartPolicy", &["Always"]),
        Forbidden("activeDeadlineSeconds"),
        Forbidden("ephemeralContainers"),

        NotEmpty("containers"),
        Each("initContainers", &[Unless("restartPolicy", &["Always"], &[
            Forbidden("lifecycle"),
            Forbidden("livenessProbe"),
            Forbidden("readinessProbe"),
            Forbidden("startupProbe"),
        ])]),
        Named("serviceAccountName", Form::Subdomain),
        Without("serviceAccountName", &[Named("serviceAccount", Form::Subdomain)]),
        Named("hostname", Form::DnsLabel),
        Named("subdomain", Form::DnsLabel),
        OneOf("dnsPolicy", &["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]),
        When("dnsPolicy", &["None"], &[Required("dnsConfig"), Required("dnsConfig.nameservers")]),
        Named("nodeName", Form::Subdomain),
        KeysNamed("nodeSelector", Form::Key),
        Named("nodeSelector", Form::LabelValue),
        Named("priorityClassName", Form::Subdomain),
        Named("runtimeClassName", Form::Subdomain),
        OneOf("preemptionPolicy", &["PreemptLowerPriority", "Never"]),
        Forbidden("resources.claims"),
        When("hostPID", &["true"], &[Not("shareProcessNamespace", "true")]),
        When("hostUsers", &["false"], security::IN_USER_NAMESPACE),
        Unless("hostUsers", &["false"], security::OUTSIDE_USER_NAMESPACE),
        When("hostNetwork", &["true"], security::ON_HOST_NETWORK),
        When("hostIPC", &["true"], security::ON_HOST_IPC),
        When("os.name", &["linux"], security::ON_LINUX),
        When("os.name", &["windows"], security::ON_WINDOWS),
    ]),
    ("core.PodOS", &[Required("name"), OneOf("name", &["linux", "windows"])]),
    ("core.PodDNSConfig", &[
        MaxItems("nameservers", 3),
        Matches("nameservers", IP_ADDRESS),
        MaxItems("searches", 32),
        Matches("searches", SEARCH_DOMAIN),
        Required("options.name"),
    ]),
    ("core.HostAlias", &[
        Required("ip"),
        Matches("ip", IP_ADDRESS),
        Named("hostnames", Form::Subdomain),
    ]),
    ("core.PodReadinessGate", &[Required("conditionType"), Named("conditionType", Form::Key)]),
    ("core.PodResourceClaim", &[
        Required("name"),
        Named("name", Form::DnsLabel),
        ExactlyOne(&["resourceClaimName", "resourceClaimTemplateName"]),
        Named("resourceClaimName", Form::Subdomain),
        Named("resourceClaimTemplateName", Form::Subdomain),
    ]),
];
