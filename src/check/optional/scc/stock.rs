//! OpenShift's built-in security context constraints (SCCs), and what each one allows.

use super::needs::Need;
use super::needs::Right::{self, *};

pub struct Scc {
    pub name: &'static str,
    rights: &'static [Right],
}

/// The default SCC, which every ServiceAccount may use.
pub const RESTRICTED_V2: Scc = Scc {
    name: "restricted-v2",
    rights: &[NoRootCheck, ExtraGroup, BindService, DefaultSeccomp],
};

/// A second SCC that every ServiceAccount may use, but only for pods with `hostUsers: false`.
pub const RESTRICTED_V3: Scc = Scc {
    name: "restricted-v3",
    rights: &[NoRootCheck, MappedId, BindService, DefaultSeccomp],
};

/// The name of the SCC that allows everything.
pub const PRIVILEGED: &str = "privileged";

/// The built-in SCCs that need an RBAC grant, except `privileged`, from least to most permissive.
#[rustfmt::skip]
pub const GRANTABLE: &[Scc] = &[
    Scc {
        name: "nonroot-v2",
        rights: &[FixedUser, FixedFsGroup, ExtraGroup, MappedId, BindService, DefaultSeccomp],
    },
    Scc {
        name: "hostnetwork-v2",
        rights: &[NoRootCheck, HostNetwork, BindService, DefaultSeccomp],
    },
    Scc {
        name: "restricted",
        rights: &[NoRootCheck, ExtraGroup, Escalation],
    },
    Scc {
        name: "nonroot",
        rights: &[FixedUser, FixedFsGroup, ExtraGroup, MappedId, Escalation],
    },
    Scc {
        name: "hostnetwork",
        rights: &[NoRootCheck, HostNetwork, Escalation],
    },
    Scc {
        name: "anyuid",
        rights: &[Root, NoRootCheck, FixedUser, FixedFsGroup, ExtraGroup, MappedId, Escalation],
    },
    Scc {
        name: "hostmount-anyuid",
        rights: &[
            Root, NoRootCheck, FixedUser, FixedFsGroup, ExtraGroup, MappedId, Escalation,
            HostPath, Nfs,
        ],
    },
    Scc {
        name: "hostmount-anyuid-v2",
        rights: &[
            Root, NoRootCheck, FixedUser, FixedFsGroup, ExtraGroup, MappedId, Escalation,
            HostPath, Nfs, SeLinux,
        ],
    },
    Scc {
        name: "hostaccess",
        rights: &[NoRootCheck, ExtraGroup, Escalation, HostNetwork, HostProcesses, HostPath],
    },
];

impl Scc {
    pub fn refused<'a>(&self, needs: &'a [Need]) -> Vec<&'a Need> {
        let is_refused = |need: &&Need| !self.rights.contains(&need.right);
        needs.iter().filter(is_refused).collect()
    }
}
