//! Account, then binding, then role: which rules go into the CSV, and which objects stay files.

use std::collections::{BTreeMap, HashMap, HashSet};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use crate::finding::{Finding, list, say};
use crate::model::kube::names::is_real_namespace;
use crate::model::kube::old_selector::satisfies;
use crate::model::kube::{Collection, Kind, Object, ObjectId, pod};
use crate::text::yaml::Node;

/// Rules by account.
pub type Grants<'a> = BTreeMap<&'a str, Vec<&'a Node>>;

#[derive(Debug, Default)]
pub struct Permissions<'a> {
    pub namespaced: Grants<'a>,
    pub cluster: Grants<'a>,
    /// Accounts, roles and bindings that the CSV stands for, so that no file is written for them.
    pub folded: HashSet<ObjectId>,
}

/// The CSV's accounts, each with the first Deployment that runs as it.
type Accounts<'a> = BTreeMap<&'a str, Option<&'a Object>>;

pub fn permissions<'a>(
    objects: &'a Collection,
    extra_accounts: &'a [String],
    findings: &mut Vec<Finding>,
) -> Permissions<'a> {
    let mut accounts: Accounts = extra_accounts
        .iter()
        .map(|name| (name.as_str(), None))
        .collect();
    for deployment in objects.of(Kind::Deployment) {
        accounts
            .entry(pod::account(deployment))
            .or_default()
            .get_or_insert(deployment);
        let old = &pod::spec(deployment)["serviceAccount"];
        findings.extend(
            (!old.is_null() && old.str() != pod::account(deployment))
                .then(|| say::old_account_field(old.pos, old.str())),
        );
    }
    let mut resolver = Resolver {
        objects,
        accounts,
        rules: HashMap::new(),
        result: Permissions::default(),
        findings,
    };
    let mut shipped = Vec::new();
    for binding in objects.iter().filter(|object| object.kind.is_binding()) {
        let role = role_of(binding, objects);
        if let Some(role) = role {
            resolver.grant(binding, role);
        }
        if role.is_some()
            && binding["subjects"]
                .items()
                .iter()
                .all(|subject| resolver.account(subject).is_some())
        {
            resolver.result.folded.insert(binding.id);
        } else {
            shipped.push((binding, role));
        }
    }
    resolver.keep_working(&shipped);
    resolver.complete_accounts();
    resolver.result
}

/// The role that a binding refers to: the last of its name, preferring the binding's own namespace.
pub fn role_of<'a>(binding: &Object, objects: &'a Collection) -> Option<&'a Object> {
    let kind = match binding.at("roleRef.kind").str() {
        "Role" if binding.kind == Kind::RoleBinding => Kind::Role,
        "ClusterRole" => Kind::ClusterRole,
        _ => return None,
    };
    let roles = objects
        .named(kind, binding.at("roleRef.name").str())
        .into_iter();
    roles.max_by_key(|role| kind == Kind::Role && role.namespace() == binding.namespace())
}

/// A subject's name, if it is a ServiceAccount. Its namespace plays no part: real inputs leave stale ones there.
pub fn subject_account(subject: &Node) -> Option<&str> {
    (subject["kind"].str() == "ServiceAccount").then(|| subject["name"].str())
}

struct Resolver<'a, 'f> {
    objects: &'a Collection,
    accounts: Accounts<'a>,
    /// The rules of each role that is granted to one of the CSV's accounts.
    rules: HashMap<ObjectId, Vec<&'a Node>>,
    result: Permissions<'a>,
    findings: &'f mut Vec<Finding>,
}

impl<'a> Resolver<'a, '_> {
    fn account(&self, subject: &'a Node) -> Option<&'a str> {
        subject_account(subject).filter(|name| self.accounts.contains_key(name))
    }

    fn grant(&mut self, binding: &'a Object, role: &'a Object) {
        for subject in binding["subjects"].items() {
            let Some(account) = self.account(subject) else {
                continue;
            };
            let rules = self
                .rules
                .entry(role.id)
                .or_insert_with(|| rules_of(role, self.objects, self.findings));
            let grants = if binding.kind == Kind::RoleBinding {
                &mut self.result.namespaced
            } else {
                &mut self.result.cluster
            };
            if !rules.is_empty() {
                grants.entry(account).or_default().extend(rules.iter());
            }
            self.result.folded.insert(role.id);
            let is_rival =
                |other: &&Object| other.id != role.id && other.namespace() == role.namespace();
            let rival = self
                .objects
                .named(role.kind, role.name())
                .into_iter()
                .find(is_rival);
            self.findings.extend(rival.map(|other| {
                say::role_twice(role.name_pos(), role).with([say::first_here(other.name_pos())])
            }));

            let home = self.accounts[account].map_or("", |deployment| deployment.namespace());

            if binding.kind == Kind::RoleBinding
                && is_real_namespace(home)
                && is_real_namespace(binding.namespace())
                && home != binding.namespace()
            {
                self.findings.push(say::role_other_namespace(
                    binding.pos_of("metadata.namespace"),
                    role,
                    binding.namespace(),
                    home,
                ));
            }
        }
    }

    /// OLM installs a shipped binding unchanged, so it needs its role by that name and keeps its subjects' namespaces.
    fn keep_working(&mut self, shipped: &[(&'a Object, Option<&'a Object>)]) {
        for &(binding, role) in shipped {
            let subjects = binding["subjects"].items();
            if let Some(role) = role.filter(|role| self.rules.contains_key(&role.id)) {
                self.result.folded.remove(&role.id);
                let others = subjects
                    .iter()
                    .filter(|subject| self.account(subject).is_none())
                    .map(|subject| subject["name"].str());
                self.findings.push(say::binding_shared(
                    binding.name_pos(),
                    binding,
                    role,
                    list(others),
                ));
                continue;
            }
            for subject in subjects
                .iter()
                .filter(|subject| !subject["namespace"].is_empty())
            {
                let (pos, namespace) = (subject["namespace"].pos, subject["namespace"].str());
                let Some(name) = subject_account(subject) else {
                    continue;
                };
                // An account that is not in the bundle belongs to someone else, and stays where it is.
                if !self.accounts.contains_key(name)
                    && self.objects.named(Kind::ServiceAccount, name).is_empty()
                {
                    continue;
                }
                self.findings.push(match role {
                    Some(_) => say::binding_of_other_account(pos, binding, name, namespace),
                    None => say::binding_of_absent_role(
                        pos,
                        binding,
                        binding.at("roleRef.name").str(),
                        name,
                        namespace,
                    ),
                });
            }
        }
    }

    fn complete_accounts(&mut self) {
        for (&name, deployment) in &self.accounts {
            let declared = self.objects.named(Kind::ServiceAccount, name);
            self.result
                .folded
                .extend(declared.iter().map(|account| account.id));
            let is_listed =
                self.result.namespaced.contains_key(name) || self.result.cluster.contains_key(name);
            if declared.is_empty() && deployment.is_none() && !is_listed && !name.is_empty() {
                self.findings.push(say::setting_unused(
                    Default::default(),
                    "--extra-service-accounts",
                    name,
                    "account",
                ));
            }
            let used_at =
                deployment.map(|deployment| pod::spec(deployment).pos_of("serviceAccountName"));
            if let Some(pos) = declared
                .first()
                .map(|account| account.name_pos())
                .or(used_at)
                && !is_listed
                && name != pod::DEFAULT_ACCOUNT
            {
                self.result.namespaced.insert(name, Vec::new());
                self.findings.push(say::account_without_rules(pos, name));
            }
        }
    }
}

/// A role's own rules, then those that a cluster would aggregate into it from the input's roles.
fn rules_of<'a>(
    role: &'a Object,
    objects: &'a Collection,
    findings: &mut Vec<Finding>,
) -> Vec<&'a Node> {
    let mut rules: Vec<_> = role["rules"].items().iter().collect();
    if role["aggregationRule"].is_empty() {
        return rules;
    }
    let mut reached = vec![role];
    let (mut next, mut seen) = (0, HashSet::from([role.id]));
    let mut known: HashSet<_> = rules.iter().map(|rule| rule.to_json()).collect();
    while let Some(aggregate) = reached.get(next) {
        let selectors: Vec<LabelSelector> =
            aggregate.at("aggregationRule.clusterRoleSelectors").view();
        let is_selected = |other: &&Object| {
            selectors
                .iter()
                .any(|selector| satisfies(selector, other.at("metadata.labels")))
        };
        let candidates = (!selectors.is_empty())
            .then(|| objects.of(Kind::ClusterRole))
            .into_iter()
            .flatten();
        for source in candidates
            .filter(is_selected)
            .filter(|source| seen.insert(source.id))
        {
            reached.push(source);
            rules.extend(
                source["rules"]
                    .items()
                    .iter()
                    .filter(|rule| known.insert(rule.to_json())),
            );
        }
        next += 1;
    }
    let sources = list(reached[1..].iter().map(|source| source.name()));
    findings.push(say::role_aggregated(
        role.pos_of("aggregationRule"),
        role.name(),
        sources,
    ));
    rules
}
