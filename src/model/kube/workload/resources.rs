//! What a container or a pod asks of its node.

use crate::model::kube::syntax::names::is_key;
use crate::model::kube::syntax::quantity;
use crate::model::view::{Dict, List, Text, views};

views! {
    Resources in "core.ResourceRequirements" {
        requests: Dict<Text> = "requests";
        limits: Dict<Text> = "limits";
        claims: List<Claim> = "claims";
    }

    /// An item of a pod's `resourceClaims`, or a container's use of one.
    Claim in "core.ResourceClaim" {
        name: Text = "name";
    }
}

/// Quantities by the name of their resource.
pub type Amounts<'a> = Dict<'a, Text<'a>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resource {
    /// CPU, memory, storage, or another of Kubernetes' own that a node can promise twice.
    Shared,
    /// With the size of a page in bytes, if the name ends in one.
    HugePages(Option<i128>),
    /// A device, which comes in whole units.
    Extended,
}

impl Resource {
    /// `None` if a container cannot ask for it.
    pub fn named(name: &str) -> Option<Resource> {
        if !is_key(name) {
            None
        } else if let Some(size) = name
            .strip_prefix("hugepages-")
            .filter(|_| !name.contains('/'))
        {
            let size = quantity::thousandths(size).filter(|it| *it > 0 && it % 1000 == 0);
            Some(Resource::HugePages(size.map(|it| it / 1000)))
        } else if is_built_in(name) || name.contains("kubernetes.io/") {
            Some(Resource::Shared)
        } else {
            // A quota must be able to name it.
            let is_extended = name.contains('/')
                && !name.starts_with("requests.")
                && is_key(&format!("requests.{name}"));
            is_extended.then_some(Resource::Extended)
        }
    }
}

pub fn is_built_in(name: &str) -> bool {
    matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.starts_with("hugepages-")
}
