//! The API server's constraints on security contexts, and on a pod's host namespaces and OS.

use std::ops::RangeInclusive;

use super::syntax::{
    APP_ARMOR_PROFILE, DESCENDING_PATH, SYSCTL, SYSCTL_BESIDE_HOST_IPC, SYSCTL_BESIDE_HOST_NETWORK,
    WINDOWS_USER,
};
use crate::model::kube::constraints::Constraint::{self, *};
use crate::model::kube::constraints::Table;
use crate::model::kube::syntax::names::Form;

/// The valid range of user IDs and group IDs.
const IDS: RangeInclusive<i64> = 0..=i32::MAX as i64;
const PROFILE_TYPES: &[&str] = &["RuntimeDefault", "Localhost", "Unconfined"];

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("core.PodSecurityContext", &[
        Within("runAsUser", IDS),
        Within("runAsGroup", IDS),
        Within("fsGroup", IDS),
        Within("supplementalGroups", IDS),
        OneOf("fsGroupChangePolicy", &["OnRootMismatch", "Always"]),
        OneOf("supplementalGroupsPolicy", &["Merge", "Strict"]),
        OneOf("seLinuxChangePolicy", &["Recursive", "MountOption"]),
        Unique("sysctls.name"),
    ]),
    ("core.Sysctl", &[Required("name"), Matches("name", SYSCTL)]),
    ("core.SecurityContext", &[
        Within("runAsUser", IDS),
        Within("runAsGroup", IDS),
        OneOf("procMount", &["Default", "Unmasked"]),
        When("allowPrivilegeEscalation", &["false"], &[
            Not("privileged", "true"),
            Not("capabilities.add", "CAP_SYS_ADMIN"),
        ]),
    ]),
    ("core.SeccompProfile", &[
        Required("type"),
        OneOf("type", PROFILE_TYPES),
        Matches("localhostProfile", DESCENDING_PATH),
        Without("localhostProfile", &[Not("type", "Localhost")]),
        When("type", &["RuntimeDefault", "Unconfined"], &[Forbidden("localhostProfile")]),
    ]),
    ("core.AppArmorProfile", &[
        Required("type"),
        OneOf("type", PROFILE_TYPES),
        Matches("localhostProfile", APP_ARMOR_PROFILE),
        Without("localhostProfile", &[Not("type", "Localhost")]),
        When("type", &["RuntimeDefault", "Unconfined"], &[Forbidden("localhostProfile")]),
    ]),
    ("core.WindowsSecurityContextOptions", &[
        Named("gmsaCredentialSpecName", Form::Subdomain),
        Not("gmsaCredentialSpec", ""),
        MaxBytes("gmsaCredentialSpec", 64 << 10),
        Matches("runAsUserName", WINDOWS_USER),
    ]),
];

// The lists below are conditional constraints on a pod's `spec`, which `pod/mod.rs` applies.

pub const IN_USER_NAMESPACE: &[Constraint] = &[
    Forbidden("hostNetwork"),
    Forbidden("hostPID"),
    Forbidden("hostIPC"),
    Forbidden("containers.volumeDevices"),
    Forbidden("initContainers.volumeDevices"),
];

pub const OUTSIDE_USER_NAMESPACE: &[Constraint] = &[
    Not("containers.securityContext.procMount", "Unmasked"),
    Not("initContainers.securityContext.procMount", "Unmasked"),
];

pub const ON_HOST_NETWORK: &[Constraint] = &[Matches(
    "securityContext.sysctls.name",
    SYSCTL_BESIDE_HOST_NETWORK,
)];

pub const ON_HOST_IPC: &[Constraint] = &[Matches(
    "securityContext.sysctls.name",
    SYSCTL_BESIDE_HOST_IPC,
)];

pub const ON_LINUX: &[Constraint] = &[
    Forbidden("securityContext.windowsOptions"),
    Forbidden("containers.securityContext.windowsOptions"),
    Forbidden("initContainers.securityContext.windowsOptions"),
];

pub const ON_WINDOWS: &[Constraint] = &[
    Forbidden("hostPID"),
    Forbidden("hostIPC"),
    Forbidden("hostUsers"),
    Forbidden("shareProcessNamespace"),
    Forbidden("resources"),
    Each("securityContext", POD_ON_WINDOWS),
    Each("containers.securityContext", CONTAINER_ON_WINDOWS),
    Each("initContainers.securityContext", CONTAINER_ON_WINDOWS),
];

const POD_ON_WINDOWS: &[Constraint] = &[
    Forbidden("appArmorProfile"),
    Forbidden("fsGroup"),
    Forbidden("fsGroupChangePolicy"),
    Forbidden("runAsGroup"),
    Forbidden("runAsUser"),
    Forbidden("seLinuxChangePolicy"),
    Forbidden("seLinuxOptions"),
    Forbidden("seccompProfile"),
    Forbidden("supplementalGroups"),
    Forbidden("supplementalGroupsPolicy"),
    Forbidden("sysctls"),
];

const CONTAINER_ON_WINDOWS: &[Constraint] = &[
    Forbidden("allowPrivilegeEscalation"),
    Forbidden("appArmorProfile"),
    Forbidden("capabilities"),
    Forbidden("privileged"),
    Forbidden("procMount"),
    Forbidden("readOnlyRootFilesystem"),
    Forbidden("runAsGroup"),
    Forbidden("runAsUser"),
    Forbidden("seLinuxOptions"),
    Forbidden("seccompProfile"),
];
