//! Follows RBAC bindings to decide which rules go into the CSV, and which objects stay as files.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::aggregation::effective_rules;
use super::portable::Portable;
use crate::finding::common::setting_unused;
use crate::finding::{Code, Finding, list};
use crate::model::kube::rbac::{Binding, PolicyRule, Role, Subject};
use crate::model::kube::syntax::names::is_real_namespace;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::pod::DEFAULT_ACCOUNT;
use crate::model::kube::{Collection, Kind, ObjectId};
use crate::project::config::Config;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// RBAC rules, keyed by the name of the ServiceAccount that they are granted to.
pub type Grants<'a> = BTreeMap<&'a str, Vec<Node>>;

#[derive(Debug, Default)]
pub struct Permissions<'a> {
    pub namespaced: Grants<'a>,
    pub cluster: Grants<'a>,
    /// The accounts, roles and bindings that are merged into the CSV and get no manifest file.
    pub folded: HashSet<ObjectId>,
}

/// The ServiceAccounts that belong in the CSV, each with the first Deployment that runs as it.
type Accounts<'a> = BTreeMap<&'a str, Option<Deployment<'a>>>;

pub fn permissions<'a>(
    objects: &'a Collection,
    config: &'a Config,
    portable: &Portable<'a>,
    findings: &mut Vec<Finding>,
) -> Permissions<'a> {
    let mut resolver = Resolver {
        objects,
        config,
        accounts: accounts(objects, &config.extra_service_accounts),
        rules: HashMap::new(),
        result: Permissions::default(),
        findings,
    };
    let mut shipped = Vec::new();
    for binding in objects.all::<Binding>() {
        let Some(role) = binding.role(objects) else {
            shipped.push(binding);
            continue;
        };
        resolver.grant(binding, role);
        if resolver.other_subjects(binding).is_empty() {
            resolver.result.folded.insert(binding.id());
        } else {
            shipped.push(binding);
        }
    }
    for binding in shipped {
        let accounts = portable.accounts_of(binding);
        resolver.grant_cluster_wide(binding, &accounts);
        if !accounts.is_empty() && accounts.len() == binding.subjects().len() {
            resolver.result.folded.insert(binding.id());
        } else {
            resolver.keep_role_of(binding);
        }
    }
    resolver.complete_accounts();
    resolver.result
}

fn accounts<'a>(objects: &'a Collection, extra: &'a [String]) -> Accounts<'a> {
    let mut accounts: Accounts = extra.iter().map(|name| (name.as_str(), None)).collect();
    for deployment in objects.all::<Deployment>() {
        let account = deployment.pod().account();
        accounts
            .entry(account)
            .or_default()
            .get_or_insert(deployment);
    }
    accounts
}

struct Resolver<'a, 'f> {
    objects: &'a Collection,
    config: &'a Config,
    accounts: Accounts<'a>,
    /// A cache of the rules of each role that is bound to one of the CSV's ServiceAccounts.
    rules: HashMap<ObjectId, Vec<PolicyRule<'a>>>,
    result: Permissions<'a>,
    findings: &'f mut Vec<Finding>,
}

impl<'a> Resolver<'a, '_> {
    fn own_account(&self, subject: Subject<'a>) -> Option<&'a str> {
        subject
            .account()
            .filter(|name| self.accounts.contains_key(name))
    }

    fn other_subjects(&self, binding: Binding<'a>) -> Vec<Subject<'a>> {
        let subjects = binding.subjects().iter();
        subjects
            .filter(|subject| self.own_account(*subject).is_none())
            .collect()
    }

    fn grant(&mut self, binding: Binding<'a>, role: Role<'a>) {
        for subject in binding.subjects() {
            let Some(account) = self.own_account(subject) else {
                continue;
            };
            let rules = self.rules.entry(role.id());
            let rules = rules.or_insert_with(|| effective_rules(role, self.objects, self.findings));
            let grants = if binding.is_namespaced() {
                &mut self.result.namespaced
            } else {
                &mut self.result.cluster
            };
            if !rules.is_empty() {
                let granted = grants.entry(account).or_default();
                granted.extend(rules.iter().copied().map(Node::from));
            }
            self.result.folded.insert(role.id());
            self.check_role_is_unique(role);
            self.check_namespace(binding, role, account);
        }
    }

    /// Puts the rules of a portable binding into `clusterPermissions`. The accounts' RoleBindings
    /// stay files, because `AllNamespaces` would widen their rules if they were in the CSV.
    fn grant_cluster_wide(&mut self, binding: Binding<'a>, accounts: &[&'a str]) {
        let role = binding.role(self.objects);
        for &account in accounts {
            let rules = match role {
                // `grant` has already given these rules to the accounts of the CSV.
                Some(_) if self.accounts.contains_key(account) => continue,
                Some(role) => {
                    let rules = effective_rules(role, self.objects, self.findings);
                    rules.into_iter().map(Node::from).collect()
                }
                None => binding.role_ref().built_in_rules().unwrap_or_default(),
            };
            if rules.is_empty() {
                continue;
            }
            self.result
                .cluster
                .entry(account)
                .or_default()
                .extend(rules);
            let declared = self.objects.named(Kind::ServiceAccount, account);
            self.result.folded.extend(declared.iter().map(|it| it.id));
        }
    }

    fn check_role_is_unique(&mut self, role: Role) {
        let mut namesakes = self
            .objects
            .named(role.object().kind, role.name())
            .into_iter();
        let rival = namesakes.find(|it| it.id != role.id() && it.namespace() == role.namespace());
        if let Some(rival) = rival {
            let cause = format!(
                "{role} is declared twice, differently, and the CSV gets the rules of this last one"
            );
            let finding = Code::RoleAmbiguous
                .at(role, cause)
                .help("rename or remove one of them");
            self.findings.push(finding.other_at(rival.name_pos()));
        }
    }

    fn check_namespace(&mut self, binding: Binding, role: Role, account: &str) {
        let Some(deployment) = self.accounts[account] else {
            return;
        };
        let home = deployment.namespace();
        let granted_in = binding.namespace();
        let are_real = is_real_namespace(home) && is_real_namespace(granted_in);
        if binding.is_namespaced() && are_real && home != granted_in {
            let cause = format!(
                "{role} is granted in namespace `{granted_in}`, not the operator's `{home}`, \
                 but OLM grants it wherever the operator watches"
            );
            let fix = "use a ClusterRole and a ClusterRoleBinding for rights in another namespace";
            let finding = Code::RoleOtherNamespace.at(binding.meta().namespace(), cause);
            self.findings.push(finding.help(fix));
        }
    }

    /// Keeps a role as a manifest file if a binding that stays a manifest file refers to the role.
    fn keep_role_of(&mut self, binding: Binding<'a>) {
        if let Some(role) = binding.role(self.objects)
            && self.rules.contains_key(&role.id())
        {
            self.result.folded.remove(&role.id());
            self.findings
                .push(shared_role(binding, role, &self.other_subjects(binding)));
        }
    }

    /// Merges the accounts into the CSV. An account without rules, except `default`, gets an empty
    /// `permissions` entry, or OLM would not create it.
    fn complete_accounts(&mut self) {
        for (&name, deployment) in &self.accounts {
            let declared = self.objects.named(Kind::ServiceAccount, name);
            self.result
                .folded
                .extend(declared.iter().map(|account| account.id));
            if self.result.namespaced.contains_key(name) || self.result.cluster.contains_key(name) {
                continue;
            }
            let declared_at = declared.first().map(|account| account.name_pos());
            let used_at = deployment.map(|deployment| deployment.pod().account_name().pos());
            match declared_at.or(used_at) {
                Some(pos) if name != DEFAULT_ACCOUNT => {
                    self.result.namespaced.insert(name, Vec::new());
                    self.findings.push(without_rules(pos, name));
                }
                None if !name.is_empty() => {
                    let flag = "--extra-service-accounts";
                    let pos = self.config.extra_account_pos(name);
                    self.findings
                        .push(setting_unused(pos, flag, name, "account"));
                }
                _ => {}
            }
        }
    }
}

fn shared_role(binding: Binding, role: Role, others: &[Subject]) -> Finding {
    let cause = format!(
        "{binding} gives {role} to {}, so that role is shipped as a file \
         as well as folded into the CSV",
        list(others.iter().map(|subject| subject.name()))
    );
    let fix = "give those subjects a role and a binding of their own";
    Code::BindingShared.at(binding, cause).help(fix)
}

fn without_rules(place: Pos, account: &str) -> Finding {
    let cause = format!(
        "ServiceAccount `{account}` has no rules, so it gets an empty `permissions` entry: \
         OLM creates accounts only from those lists"
    );
    Code::AccountWithoutRules
        .at(place, cause)
        .help("bind a role to it, or pass `--allow account-without-rules` if it needs none")
}
