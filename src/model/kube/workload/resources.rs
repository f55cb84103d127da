//! The resource requests and limits of a container or a pod.

use crate::model::kube::syntax::names::is_key;
use crate::model::kube::syntax::quantity;
use crate::model::view::{Dict, List, Text, views};

views! {
    Resources in "core.ResourceRequirements" {
        requests: Dict<Text> = "requests";
        limits: Dict<Text> = "limits";
        claims: List<Claim> = "claims";
    }

    /// An item of a pod's `resourceClaims` or of a container's `resources.claims`.
    Claim in "core.ResourceClaim" {
        name: Text = "name";
    }
}

/// A `requests` or `limits` map, from resource name to quantity.
pub type Amounts<'a> = Dict<'a, Text<'a>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resource {
    /// CPU, memory, ephemeral storage, or another native resource that a node can overcommit.
    Shared,
    /// A `hugepages-<size>` resource, with the page size in bytes if the size is valid.
    HugePages(Option<i128>),
    /// An extended resource such as a GPU, which is requested in whole units.
    Extended,
}

impl Resource {
    /// Classifies a resource name. Returns `None` if a container cannot request it.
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
            // `requests.<name>` must be a valid key too, since a ResourceQuota uses that form.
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
