//! Finds webhook rules that are meant for the operator's own CRDs, and match none of them.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding, choices, list, nearest};
use crate::model::kube::crd::{Crd, split_crd_name};
use crate::model::kube::groups::{is_core_resource, is_platform_group};
use crate::model::kube::network::admission::{WebhookRule, split_resource};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::requirements::Declared;
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::Text;
use crate::text::source::Pos;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_rules)];

/// Why a rule, or one resource in it, matches nothing.
struct Miss {
    place: Pos,
    reason: String,
    fix: String,
}

/// What a bundle shows about the APIs that exist.
struct Apis<'a> {
    /// The bundle's CRDs, by group and plural.
    own: IndexMap<&'a str, IndexMap<&'a str, Crd<'a>>>,
    /// The plurals that the CSV requires or has rights on, by group. Another operator, or this one
    /// at run time, may provide them.
    known: HashMap<&'a str, HashSet<&'a str>>,
    declared: Declared,
}

fn check_rules(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let webhooks = bundle.csv().webhooks();
    if webhooks.is_empty() {
        return;
    }
    let apis = Apis::of(bundle);
    for webhook in webhooks {
        for miss in webhook
            .rules()
            .iter()
            .flat_map(|rule| apis.misses(webhook, rule))
        {
            let cause = format!(
                "webhook `{}` is never asked about {}",
                webhook.name(),
                miss.reason
            );
            findings.push(
                Code::WebhookRuleUnmatched
                    .at(miss.place, cause)
                    .help(miss.fix),
            );
            if findings.len() >= ENOUGH {
                return;
            }
        }
    }
}

impl<'a> Apis<'a> {
    fn of(bundle: &'a Bundle) -> Apis<'a> {
        let mut own: IndexMap<_, IndexMap<_, _>> = IndexMap::new();
        for crd in bundle.all::<Crd>() {
            let of_group = own.entry(crd.group().or_empty()).or_default();
            of_group.insert(crd.names().plural().or_empty(), crd);
        }

        let csv = bundle.csv();
        let mut known: HashMap<_, HashSet<_>> = HashMap::new();
        for entry in csv.required_crds() {
            let (plural, group) = split_crd_name(entry.name().or_empty());
            known.entry(group).or_default().insert(plural);
        }
        for rule in csv.all_rules() {
            for group in rule.groups().strs().take(ENOUGH) {
                known
                    .entry(group)
                    .or_default()
                    .extend(rule.resources().strs());
            }
        }
        Apis {
            own,
            known,
            declared: Declared::by(bundle),
        }
    }

    fn misses(&self, webhook: WebhookDefinition, rule: WebhookRule) -> Vec<Miss> {
        // With several groups, a resource need only be in one of them.
        let Some(group) = rule.groups().first().filter(|_| rule.groups().len() == 1) else {
            return Vec::new();
        };
        let resources = rule.resources().iter().take(ENOUGH);
        let Some(crds) = self.own.get(group.or_empty()) else {
            return Vec::from_iter(self.misspelt_group(group, rule));
        };

        let mut misses = Vec::new();
        for resource in resources {
            let (plural, _) = split_resource(resource.or_empty());
            if let Some(&crd) = crds.get(plural) {
                let miss = other_version(webhook, rule, crd).or_else(|| other_scope(rule, crd));
                misses.extend(miss.or_else(|| other_subresource(resource, crd)));
            } else if plural == "*" {
                let of_each = crds.values().map(|crd| other_version(webhook, rule, *crd));
                let all: Option<Vec<_>> = of_each.take(ENOUGH).collect();
                misses.extend(all.into_iter().flatten().take(1));
            } else if !self.has_elsewhere(group, plural) || is_singular(plural, crds) {
                misses.push(other_resource(group, resource, crds));
            }
        }
        misses
    }

    fn has_elsewhere(&self, group: Text, plural: &str) -> bool {
        let known = self.known.get(group.or_empty());
        known.is_some_and(|plurals| plurals.contains(plural))
    }

    /// Finds a rule on one of the operator's plurals, in a group that cannot have it.
    fn misspelt_group(&self, group: Text, rule: WebhookRule) -> Option<Miss> {
        let name = group.or_empty();
        let (plural, _) = split_resource(rule.resources().first()?.or_empty());
        let holders = self
            .own
            .iter()
            .filter(|(_, crds)| crds.contains_key(plural));
        let mut holders = holders.map(|(own, _)| *own);

        let is_known = self.known.contains_key(name) || self.declared.groups.contains(name);
        let meant = if name.is_empty() && !is_core_resource(plural) {
            holders.next()?
        } else if is_known || is_platform_group(name) {
            return None;
        } else {
            let is_cut_short = |own: &str| own.starts_with(&format!("{name}."));
            let is_crd_name = |own: &str| name == format!("{plural}.{own}");
            let related = holders
                .clone()
                .find(|own| is_cut_short(own) || is_crd_name(own));
            related.or_else(|| nearest(name, holders))?
        };
        Some(Miss {
            place: group.pos(),
            reason: format!("`{plural}.{meant}`: its rule has the group `{name}`"),
            fix: format!("write `{meant}`"),
        })
    }
}

/// Whether a name is a CRD's kind, which is a mistake even if an RBAC rule makes it too.
fn is_singular(name: &str, crds: &IndexMap<&str, Crd>) -> bool {
    let mut kinds = crds.values().map(|crd| crd.kind().or_empty());
    kinds.any(|kind| kind.eq_ignore_ascii_case(name))
}

fn other_subresource(resource: Text, crd: Crd) -> Option<Miss> {
    let (_, subresource) = split_resource(resource.or_empty());
    let exists = match subresource {
        "" | "*" => true,
        "status" => crd.served().any(|version| version.has_status),
        "scale" => !crd.is_v1() || crd.version_entries().iter().any(|it| it.scale().is_set()),
        _ => false,
    };
    (!exists).then(|| Miss {
        place: resource.pos(),
        reason: format!("`{resource}`: that CRD has no such subresource"),
        fix: "remove it from the rule, or list it under the CRD's `subresources`".to_owned(),
    })
}

fn other_resource(group: Text, resource: Text, crds: &IndexMap<&str, Crd>) -> Miss {
    let (plural, _) = split_resource(resource.or_empty());
    let fix = match nearest(plural, crds.keys().copied().take(ENOUGH)) {
        Some(meant) => format!("write the CRD's plural, `{meant}`"),
        None => format!("add its CRD to the input, or name {}", choices(crds.keys())),
    };
    Miss {
        place: resource.pos(),
        reason: format!("`{plural}`: the bundle has no such resource in `{group}`"),
        fix,
    }
}

fn other_version(webhook: WebhookDefinition, rule: WebhookRule, crd: Crd) -> Option<Miss> {
    // By default the API server converts a request for the rule, even to a version it does not serve.
    let is_exact = webhook.match_policy() == "Exact";
    let mut versions = crd.versions();
    versions.retain(|version| version.served || !is_exact);
    if versions
        .iter()
        .any(|it| rule.versions().covers(it.name.or_empty()))
        || rule.versions().is_empty()
    {
        return None;
    }
    Some(Miss {
        place: rule.versions().pos(),
        reason: format!(
            "`{}`: that CRD does not serve {}",
            crd.name(),
            list(rule.versions())
        ),
        fix: format!(
            "write {}",
            choices(crd.served().map(|version| version.name))
        ),
    })
}

fn other_scope(rule: WebhookRule, crd: Crd) -> Option<Miss> {
    let scope = rule.scope();
    let is_limited = scope == "Cluster" || scope == "Namespaced";
    (is_limited && !crd.scope().is_empty() && scope != crd.scope()).then(|| Miss {
        place: scope.pos(),
        reason: format!("`{}`: that CRD's scope is not `{scope}`", crd.name()),
        fix: "remove the rule's `scope`".to_owned(),
    })
}
