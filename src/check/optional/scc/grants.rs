//! Works out which security context constraints (SCCs) a bundle lets each ServiceAccount use.

use std::collections::{HashMap, HashSet};

use super::stock::{GRANTABLE, RESTRICTED_V2, RESTRICTED_V3};
use crate::model::kube::rbac::{Binding, PolicyRule, Role, Subject};
use crate::model::olm::bundle::Bundle;
use crate::model::view::List;

pub const GROUP: &str = "security.openshift.io";
pub const RESOURCE: &str = "securitycontextconstraints";

/// OpenShift has a ClusterRole for each built-in SCC, named with this prefix and the SCC's name.
const ROLE_PREFIX: &str = "system:openshift:scc:";

#[derive(Default)]
pub struct Grants {
    /// The names of the built-in SCCs from `GRANTABLE` that the account may use.
    pub stock: HashSet<&'static str>,
    /// Whether the account may use `privileged`, every SCC, or a custom SCC with unknown rules.
    pub may_allow_anything: bool,
}

impl Grants {
    fn add_name(&mut self, name: &str) {
        if let Some(scc) = GRANTABLE.iter().find(|scc| scc.name == name) {
            self.stock.insert(scc.name);
        } else if name != RESTRICTED_V2.name && name != RESTRICTED_V3.name {
            self.may_allow_anything = true;
        }
    }

    fn add_rules<'a>(&mut self, rules: List<'a, PolicyRule<'a>>) {
        for rule in rules.iter().filter(|rule| grants_use(*rule)) {
            self.may_allow_anything |= rule.resource_names().is_empty();
            for name in rule.resource_names().strs() {
                self.add_name(name);
            }
        }
    }

    fn add(&mut self, other: &Grants) {
        self.stock.extend(&other.stock);
        self.may_allow_anything |= other.may_allow_anything;
    }
}

fn grants_use(rule: PolicyRule) -> bool {
    rule.allows(GROUP, RESOURCE, "use")
}

/// Collects each ServiceAccount's SCC grants from the CSV's permissions and the bundle's bindings.
pub fn by_account(bundle: &Bundle) -> HashMap<&str, Grants> {
    let mut accounts: HashMap<_, Grants> = HashMap::new();
    for permission in bundle.csv().all_permissions() {
        let grants = accounts.entry(permission.account().or_empty()).or_default();
        grants.add_rules(permission.rules());
    }

    let mut roles: HashMap<_, Grants> = HashMap::new();
    for role in bundle.all::<Role>() {
        let key = (role.object().kind_name(), role.name());
        roles.entry(key).or_default().add_rules(role.rules());
    }

    for binding in bundle.all::<Binding>() {
        let kind = binding.role_ref().kind().or_empty();
        let name = binding.role_ref().name().or_empty();
        let built_in = of_built_in_role(name);
        let bound = roles.get(&(kind, name)).unwrap_or(&built_in);
        for account in binding.subjects().iter().filter_map(Subject::account) {
            accounts.entry(account).or_default().add(bound);
        }
    }
    accounts
}

fn of_built_in_role(name: &str) -> Grants {
    let mut grants = Grants::default();
    match name.strip_prefix(ROLE_PREFIX) {
        Some(scc) => grants.add_name(scc),
        None => grants.may_allow_anything = name == "cluster-admin",
    }
    grants
}
