//! Decides from RBAC rules whether a program may be told to use OLM's Secret in place of its own.

use std::collections::{HashMap, HashSet};

use crate::finding::Safety;
use crate::generate::resolve::own_secrets::{Origin, OwnSecret};
use crate::model::kube::workload::parameter::Parameter;
use crate::model::olm::csv::Csv;
use crate::model::olm::writers::Writers;

pub struct SecretAccess<'a> {
    /// The ServiceAccount of each Deployment.
    accounts: HashMap<&'a str, &'a str>,
    writers: Writers<'a>,
    /// Every name in a rule's `resourceNames`.
    named_in_rules: HashSet<&'a str>,
}

impl<'a> SecretAccess<'a> {
    pub fn of(csv: Csv<'a>) -> SecretAccess<'a> {
        let deployments = csv.deployments().iter();
        let accounts = deployments.map(|it| (it.name().or_empty(), it.pod().account()));
        let rules = csv.all_permissions().flat_map(|it| it.rules());
        SecretAccess {
            accounts: accounts.collect(),
            writers: csv.writers(),
            named_in_rules: rules.flat_map(|it| it.resource_names().strs()).collect(),
        }
    }

    /// Rates giving `parameter` the name of OLM's Secret. `None` if the program probably writes the
    /// Secret: it would then overwrite OLM's certificate, and no finding would be left to say so.
    pub fn safety_of_new_name(&self, parameter: Parameter, secret: &OwnSecret) -> Option<Safety> {
        let located = parameter.located();
        let account = located.and_then(|it| self.accounts.get(it.deployment));
        // Any Deployment may read a ConfigMap, so every account counts for its lines.
        let is_among = |accounts: &HashSet<&str>| match account {
            Some(account) => accounts.contains(account),
            None => !accounts.is_empty(),
        };
        let may_write = is_among(&self.writers.of_secrets);
        let may_manage =
            secret.origin != Origin::Provided || is_among(&self.writers.of_authorities);
        if may_write && may_manage {
            return None;
        }

        // OLM lets the server's own account read the new Secret.
        let is_server = account == self.accounts.get(secret.server.as_str());
        let may_lack_right = !is_server && self.named_in_rules.contains(secret.name.as_str());
        let safety = Safety::Safe
            .unless(may_write, "the operator may also write the Secret")
            .unless(may_lack_right, "an RBAC rule still names the old Secret");
        Some(safety)
    }
}
