//! Finds rules in the CSV's namespaced `permissions` that name cluster-scoped resources in vain.

use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::kube::crd::Crd;
use crate::model::kube::network::admission::split_resource;
use crate::model::kube::rbac::PolicyRule;
use crate::model::kube::rbac::cluster_wide::{self, Resource};
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::Permission;
use crate::model::view::Text;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_cluster_resources)];

/// The verbs of ordinary API requests. Others, such as `use` and `bind`, work from a Role too.
const REQUEST_VERBS: [&str; 9] = [
    "*",
    "create",
    "delete",
    "deletecollection",
    "get",
    "list",
    "patch",
    "update",
    "watch",
];

/// The verbs on `namespaces` that need a ClusterRole. A Role can grant the rest on its namespace.
const VERBS_ON_ALL_NAMESPACES: [&str; 3] = ["create", "list", "watch"];

/// Reports cluster-scoped resources in `permissions`, where they work only under `AllNamespaces`.
fn check_cluster_resources(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let modes = csv.supported_modes();
    let Some(mode) = modes.iter().find(|mode| **mode != ALL_NAMESPACES) else {
        return;
    };

    let cluster_wide = cluster_wide_groups(bundle);
    let mut grants: HashMap<_, Grants> = HashMap::new();
    for permission in csv.cluster_permissions() {
        grants
            .entry(permission.account())
            .or_default()
            .add(permission);
    }

    for permission in csv.permissions() {
        let account = permission.account();
        let granted = grants.entry(account).or_default();
        let mut ineffective = Vec::new();
        for rule in permission.rules() {
            for mention in mentions(rule, &cluster_wide) {
                if !granted.covers(mention.resource) {
                    // Mark the resource as granted, so that it is reported only once.
                    granted.plurals.insert(mention.resource.plural);
                    ineffective.push(mention.text);
                }
            }
        }

        if let Some(&first) = ineffective.first() {
            let cause = format!(
                "in `{mode}` mode account `{account}` gets no rights on {}, \
                 as a Role cannot reach what is cluster-scoped",
                list(&ineffective)
            );
            let fix =
                "grant that through a ClusterRoleBinding, so that it lands in `clusterPermissions`";
            findings.push(Code::PermissionScope.at(first, cause).help(fix));
        }
    }
}

/// Maps a resource's plural name to the API groups in which that resource is cluster-scoped.
type GroupsByPlural<'a> = HashMap<&'a str, Vec<&'a str>>;

fn cluster_wide_groups(bundle: &Bundle) -> GroupsByPlural<'_> {
    let mut groups = GroupsByPlural::new();
    for resource in cluster_wide::built_in() {
        groups
            .entry(resource.plural)
            .or_default()
            .push(resource.group);
    }
    for crd in bundle.all::<Crd>().filter(|crd| crd.scope() == "Cluster") {
        let plural = crd.names().plural().or_empty();
        groups
            .entry(plural)
            .or_default()
            .push(crd.group().or_empty());
    }
    groups
}

struct Mention<'a> {
    resource: Resource<'a>,
    text: Text<'a>,
}

/// Returns the cluster-scoped resources in an RBAC rule, which only a ClusterRole can grant.
fn mentions<'a>(rule: PolicyRule<'a>, cluster_wide: &GroupsByPlural<'a>) -> Vec<Mention<'a>> {
    let groups: HashSet<_> = rule.groups().strs().collect();
    let has_any = |verbs: &[&str]| rule.verbs().strs().any(|verb| verbs.contains(&verb));
    let makes_requests = has_any(&REQUEST_VERBS);
    let spans_namespaces = has_any(&VERBS_ON_ALL_NAMESPACES);

    let mut mentions = Vec::new();
    for text in rule.resources() {
        let plural = plural_of(text);
        let is_ineffective = match plural {
            "namespaces" => spans_namespaces,
            _ => makes_requests,
        };
        let mut candidates = cluster_wide.get(plural).into_iter().flatten();
        if is_ineffective && let Some(&group) = candidates.find(|group| groups.contains(**group)) {
            let resource = Resource { group, plural };
            mentions.push(Mention { resource, text });
        }
    }
    mentions
}

/// Strips any subresource from an RBAC resource name, so `nodes/status` becomes `nodes`.
fn plural_of(resource: Text<'_>) -> &str {
    split_resource(resource.or_empty()).0
}

/// The resources and whole API groups on which a ServiceAccount has any cluster-wide permission.
#[derive(Default)]
struct Grants<'a> {
    plurals: HashSet<&'a str>,
    whole_groups: HashSet<&'a str>,
}

impl<'a> Grants<'a> {
    fn add(&mut self, permission: Permission<'a>) {
        for rule in permission.rules() {
            self.plurals.extend(rule.resources().iter().map(plural_of));
            if rule.resources().contains("*") {
                self.whole_groups.extend(rule.groups().strs());
            }
        }
    }

    fn covers(&self, resource: Resource) -> bool {
        self.plurals.contains(resource.plural)
            || self.whole_groups.contains(resource.group)
            || self.whole_groups.contains("*")
    }
}
