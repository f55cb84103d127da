//! Finds operators that run, and lack the rights to do anything.

use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::crd::split_crd_name;
use crate::model::kube::rbac::{Binding, PolicyRule, Role};
use crate::model::kube::workload::parameter::{Parameter, without_overridden};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::grants::{Grants, Rights};
use crate::model::olm::parameters::Parameters;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_leader_election),
    Rule::seen_at_install(check_own_api),
];

const LOCK_VERBS: [&str; 3] = ["get", "create", "update"];

/// The flag of scaffolds since kubebuilder 3, whose managers all lock with a Lease.
const LEASE_FLAG: &str = "leader-elect";

fn check_leader_election(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let parameters = Parameters::new(csv, bundle.all());
    let accounts = Grants::of(bundle).of_accounts_in(csv.deployments());
    let mut lock_rights = HashMap::new();
    for deployment in csv.deployments() {
        let params = parameters.of(deployment);
        let Some(switch) = election_switch(&params) else {
            continue;
        };
        let account = deployment.pod().running_account();
        let rights = lock_rights
            .entry(account)
            .or_insert_with(|| LockRights::of(&accounts[account]));
        if rights.lacking.is_empty()
            || (rights.has_older_lock && may_use_older_lock(switch, &params))
        {
            continue;
        }

        let cause = format!(
            "{switch} turns leader election on, but account `{account}` may not {} `leases`, \
             so the manager never leads and reconciles nothing",
            list(&rights.lacking)
        );
        let fix = "add `{apiGroups: [coordination.k8s.io], resources: [leases], \
                   verbs: [get, create, update]}` to a role of that account";
        findings.push(Code::LeaseForbidden.at(switch, cause).help(fix));
    }
}

struct LockRights {
    /// The verbs on `leases` that the account certainly lacks.
    lacking: Vec<&'static str>,
    /// Whether it may lock with a ConfigMap or Endpoints, as older libraries did.
    has_older_lock: bool,
}

impl LockRights {
    fn of(rights: &Rights) -> LockRights {
        let may_grow = rights.may_grow();
        let lacking_on = |group, resource| {
            let mut verbs = LOCK_VERBS.to_vec();
            verbs.retain(|verb| !may_grow && !rights.allow(group, resource, verb));
            verbs
        };
        LockRights {
            lacking: lacking_on("coordination.k8s.io", "leases"),
            has_older_lock: lacking_on("", "configmaps").is_empty()
                || lacking_on("", "endpoints").is_empty(),
        }
    }
}

/// Returns a parameter that turns leader election on, and that no other turns off again.
fn election_switch<'a>(params: &[Parameter<'a>]) -> Option<Parameter<'a>> {
    let mut switches = params.to_vec();
    switches.retain(|it| it.switch().is_some() && names_election(*it));
    let switches = without_overridden(&switches).into_iter();
    let (on, off): (Vec<_>, Vec<_>) = switches
        .take(ENOUGH)
        .partition(|it| it.switch() == Some(true));
    // A ConfigMap may be for any of the containers.
    let is_undone = |on: &Parameter| {
        off.iter()
            .any(|off| on.located().is_none() || on.is_beside(*off))
    };
    on.into_iter().find(|it| !is_undone(it))
}

/// Whether the name means leader election itself, and not a detail such as `--leader-election-id`.
fn names_election(parameter: Parameter) -> bool {
    let mut words = parameter.words();
    words.retain(|word| !matches!(word.as_str(), "enable" | "enabled" | "disable" | "disabled"));
    let name = words.concat();
    name.ends_with("leaderelect") || name.ends_with("leaderelection")
}

fn may_use_older_lock(switch: Parameter, params: &[Parameter]) -> bool {
    let chooses_lock = |it: &Parameter| it.is_about(&["lock"]) && it.value != "leases";
    switch.name.trim_start_matches('-') != LEASE_FLAG || params.iter().any(chooses_lock)
}

fn check_own_api(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let Some(first) = csv.owned_crds().first() else {
        return;
    };
    let own = OwnResources::of(bundle);
    let accounts = Grants::of(bundle).of_accounts_in(csv.deployments());
    let may_act =
        |rights: &Rights| rights.may_grow() || rights.rules.iter().any(|it| own.are_in(*it));
    // The operator may start the pods that do the work, under another account of the CSV.
    let starts_workers = |rights: &Rights| rights.allow("apps", "deployments", "create");
    let has_worker =
        accounts.values().any(starts_workers) && csv.all_rules().any(|it| own.are_in(it));
    if accounts.values().any(may_act) || has_worker {
        return;
    }
    // Other rules report an account with no rules at all, and a Deployment that names no account.
    let mut listed = csv
        .all_permissions()
        .filter(|it| accounts.contains_key(it.account().or_empty()));
    let stray = stray_binding(bundle, &own).filter(|_| listed.clone().next().is_some());
    if stray.is_none() && listed.all(|it| it.rules().is_empty()) {
        return;
    }

    let cause = format!(
        "the operator runs as {}, with no right on `{}` or any other CRD that it owns, \
         so it reconciles nothing",
        list(accounts.keys()),
        first.name()
    );
    let finding = match stray {
        Some(binding) => {
            let fix = format!("in {binding}, name the account that the operator runs as");
            Code::OwnApiForbidden
                .at(binding.subjects(), cause)
                .help(fix)
        }
        None => {
            let fix = "bind that account to a role that may `get`, `list` and `watch` them";
            Code::OwnApiForbidden.at(first.name(), cause).help(fix)
        }
    };
    findings.push(finding);
}

/// Finds a shipped binding that gives another ServiceAccount rights on the operator's own CRDs.
fn stray_binding<'a>(bundle: &'a Bundle, own: &OwnResources) -> Option<Binding<'a>> {
    let roles = bundle.all::<Role>();
    let fitting = roles.filter(|role| role.rules().iter().any(|rule| own.are_in(rule)));
    let names: HashSet<_> = fitting.map(|role| role.meta().name()).collect();
    bundle.all::<Binding>().find(|binding| {
        let mut subjects = binding.subjects().iter();
        names.contains(&binding.role_ref().name()) && subjects.any(|it| it.account().is_some())
    })
}

/// The plurals of the CRDs that a CSV owns, by API group.
struct OwnResources<'a>(HashMap<&'a str, HashSet<&'a str>>);

impl<'a> OwnResources<'a> {
    fn of(bundle: &'a Bundle) -> OwnResources<'a> {
        let mut plurals: HashMap<_, HashSet<_>> = HashMap::new();
        for entry in bundle.csv().owned_crds() {
            let (plural, own_group) = split_crd_name(entry.name().or_empty());
            for group in [own_group, "*"] {
                plurals.entry(group).or_default().extend([plural, "*"]);
            }
        }
        OwnResources(plurals)
    }

    fn are_in(&self, rule: PolicyRule) -> bool {
        let mut named = rule.groups().strs().filter_map(|group| self.0.get(group));
        named.any(|plurals| rule.resources().strs().any(|it| plurals.contains(it)))
    }
}
