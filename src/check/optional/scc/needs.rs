//! Lists the fields of a pod that at least one OpenShift security context constraint (SCC) rejects.

use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::security::Security;
use crate::text::source::{Placed, Pos};

/// The volume types that all of OpenShift's built-in SCCs allow.
const PLAIN_VOLUMES: [&str; 9] = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

const SAFE_SYSCTLS: [&str; 12] = [
    "kernel.shm_rmid_forced",
    "net.ipv4.ip_local_port_range",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.ip_unprivileged_port_start",
    "net.ipv4.ping_group_range",
    "net.ipv4.tcp_fin_timeout",
    "net.ipv4.tcp_keepalive_intvl",
    "net.ipv4.tcp_keepalive_probes",
    "net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_rmem",
    "net.ipv4.tcp_syncookies",
    "net.ipv4.tcp_wmem",
];

/// The user and group IDs that `restricted-v3` allows in a pod with its own user namespace.
const MAPPED_IDS: std::ops::RangeInclusive<i64> = 1000..=65534;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Right {
    Root,
    /// The right to set `runAsNonRoot: false`.
    NoRootCheck,
    FixedUser,
    FixedFsGroup,
    ExtraGroup,
    /// The right to set a user or group ID in `MAPPED_IDS`, in a pod with `hostUsers: false`.
    MappedId,
    Escalation,
    BindService,
    DefaultSeccomp,
    SeLinux,
    HostNetwork,
    HostProcesses,
    HostPath,
    Nfs,
    /// The right to do anything that only the `privileged` SCC allows.
    Privilege,
}

/// A field of a pod, and the right that an SCC must give for that field to be allowed.
pub struct Need {
    pub right: Right,
    pub pos: Pos,
    /// The field and its value, as shown in a finding.
    pub description: String,
}

pub fn needs_of(pod: Pod) -> Vec<Need> {
    let mut needs = Needs {
        has_user_namespace: pod.host_users().get() == Some(false),
        found: Vec::new(),
    };
    for container in pod.all_containers() {
        needs.add_user(container.security(), pod.security());
        needs.add_container(container);
        needs.add_profiles(container.security());
    }
    needs.add_profiles(pod.security());
    needs.add_groups(pod);
    needs.add_host(pod);
    needs.add_volumes(pod);

    // Remove duplicates, which arise when several containers inherit the same pod-level field.
    let mut seen = std::collections::HashSet::new();
    let mut found = needs.found;
    found.retain(|need| seen.insert((need.pos, need.description.clone())));
    found
}

struct Needs {
    has_user_namespace: bool,
    found: Vec<Need>,
}

impl Needs {
    fn add(&mut self, right: Right, place: impl Placed, description: impl Into<String>) {
        self.found.push(Need {
            right,
            pos: place.pos(),
            description: description.into(),
        });
    }

    fn right_for_id(&self, id: i64, on_host: Right) -> Right {
        if self.has_user_namespace && MAPPED_IDS.contains(&id) {
            Right::MappedId
        } else {
            on_host
        }
    }

    /// Records a container's effective `runAsUser` and `runAsNonRoot`. SCCs ignore `runAsGroup`.
    fn add_user(&mut self, own: Security, of_pod: Security) {
        let user = own.user().if_set().unwrap_or(of_pod.user());
        if let Some(id) = user.get() {
            let right = match id {
                0 => Right::Root,
                _ => self.right_for_id(id, Right::FixedUser),
            };
            self.add(right, user, format!("`runAsUser: {id}`"));
        }

        let non_root = own.non_root().if_set().unwrap_or(of_pod.non_root());
        if non_root.get() == Some(false) {
            self.add(Right::NoRootCheck, non_root, "`runAsNonRoot: false`");
        }
    }

    fn add_container(&mut self, container: Container) {
        let security = container.security();
        let privileged = security.privileged();
        if privileged.is_true() {
            self.add(Right::Privilege, privileged, "`privileged: true`");
        }
        if security.may_escalate().is_true() {
            let description = "`allowPrivilegeEscalation: true`";
            self.add(Right::Escalation, security.may_escalate(), description);
        }
        for capability in security.added_capabilities() {
            let right = match capability.or_empty() {
                "NET_BIND_SERVICE" => Right::BindService,
                _ => Right::Privilege,
            };
            self.add(right, capability, format!("the capability `{capability}`"));
        }
        for port in container.ports() {
            if let Some(number @ 1..) = port.host_port().get() {
                let description = format!("`hostPort: {number}`");
                self.add(Right::HostNetwork, port.host_port(), description);
            }
        }
    }

    fn add_profiles(&mut self, security: Security) {
        if security.se_linux().is_set() {
            self.add(Right::SeLinux, security.se_linux(), "`seLinuxOptions`");
        }
        let profile = security.seccomp().type_name();
        if let Some(name) = profile.non_empty() {
            let right = match name {
                "RuntimeDefault" => Right::DefaultSeccomp,
                _ => Right::Privilege,
            };
            self.add(right, profile, format!("the `seccompProfile` `{name}`"));
        }
    }

    fn add_groups(&mut self, pod: Pod) {
        if let Some(id) = pod.fs_group().get() {
            let right = self.right_for_id(id, Right::FixedFsGroup);
            self.add(right, pod.fs_group(), format!("`fsGroup: {id}`"));
        }
        for group in pod.extra_groups() {
            if let Some(id) = group.get() {
                let right = self.right_for_id(id, Right::ExtraGroup);
                self.add(right, group, format!("{id} in `supplementalGroups`"));
            }
        }
    }

    fn add_host(&mut self, pod: Pod) {
        for (flag, right, description) in [
            (
                pod.host_network(),
                Right::HostNetwork,
                "`hostNetwork: true`",
            ),
            (pod.host_pid(), Right::HostProcesses, "`hostPID: true`"),
            (pod.host_ipc(), Right::HostProcesses, "`hostIPC: true`"),
        ] {
            if flag.is_true() {
                self.add(right, flag, description);
            }
        }
        for sysctl in pod.sysctls() {
            let name = sysctl.name();
            let dotted = name.or_empty().replace('/', ".");
            if !SAFE_SYSCTLS.contains(&dotted.as_str()) {
                self.add(Right::Privilege, name, format!("the sysctl `{name}`"));
            }
        }
    }

    fn add_volumes(&mut self, pod: Pod) {
        for volume in pod.volumes() {
            let source = volume.source_name().unwrap_or("emptyDir");
            let right = match source {
                "hostPath" => Right::HostPath,
                "nfs" => Right::Nfs,
                _ if PLAIN_VOLUMES.contains(&source) => continue,
                _ => Right::Privilege,
            };
            let description = format!("the `{source}` volume `{}`", volume.name());
            self.add(right, volume, description);
        }
    }
}
