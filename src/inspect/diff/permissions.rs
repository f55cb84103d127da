//! The rights that accounts gain and lose.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Changes, Level, Rule};
use crate::model::kube::Kind;
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Namespaced,
    Cluster,
}

/// Rules by their holder and reach.
type Grants<'a> = BTreeMap<(String, Reach), Vec<&'a Node>>;

/// One verb on one thing.
#[derive(PartialEq, Eq, Hash)]
struct Right<'a> {
    verb: &'a str,
    /// `None` for a URL.
    group: Option<&'a str>,
    resource: &'a str,
    name: Option<&'a str>,
}

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let (old, new) = (grants(old), grants(new));
    for (level, rule, word, these, those) in [
        (Level::Review, Rule::PermissionGained, "gains", &new, &old),
        (Level::Info, Rule::PermissionLost, "loses", &old, &new),
    ] {
        for ((holder, reach), rules) in these {
            let wider = [*reach, Reach::Cluster].map(|reach| those.get(&(holder.clone(), reach)));
            let others = Held::by(wider.into_iter().flatten().flatten().copied());
            let mut verbs: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
            let changed = rules
                .iter()
                .filter(|rule| !others.rules.contains(&rule.to_json()));
            for right in changed
                .flat_map(|rule| rights(rule))
                .filter(|right| !others.covers(right))
            {
                verbs.entry(right.target()).or_default().insert(right.verb);
            }
            let mut targets: BTreeMap<_, Vec<_>> = BTreeMap::new();
            verbs.into_iter().for_each(|(target, verbs)| {
                targets
                    .entry(verbs)
                    .or_default()
                    .push(format!("`{target}`"))
            });
            let subject = format!(
                "{holder}, {}",
                if *reach == Reach::Cluster {
                    "cluster-wide"
                } else {
                    "in its namespaces"
                }
            );
            for (verbs, targets) in targets {
                let verbs = if verbs.contains("*") {
                    "every verb".to_owned()
                } else {
                    Vec::from_iter(verbs).join(", ")
                };
                out.add(
                    level,
                    rule,
                    &subject,
                    format!("{word} {verbs} on {}", targets.join(", ")),
                );
            }
        }
    }
}

fn grants(bundle: &Bundle) -> Grants<'_> {
    let mut grants = Grants::new();
    for (reach, entries) in [
        (Reach::Namespaced, bundle.csv.permissions()),
        (Reach::Cluster, bundle.csv.cluster_permissions()),
    ] {
        for entry in entries {
            let holder = format!("ServiceAccount `{}`", entry["serviceAccountName"].str());
            grants
                .entry((holder, reach))
                .or_default()
                .extend(entry["rules"].items());
        }
    }
    let roles: BTreeMap<_, _> = bundle
        .manifests
        .iter()
        .filter(|it| it.kind.is_role())
        .map(|it| ((it.kind_name(), it.name()), it))
        .collect();
    for binding in bundle
        .manifests
        .iter()
        .filter(|object| object.kind.is_binding())
    {
        let reach = if binding.kind == Kind::RoleBinding {
            Reach::Namespaced
        } else {
            Reach::Cluster
        };
        let Some(role) = roles.get(&(
            binding.at("roleRef.kind").str(),
            binding.at("roleRef.name").str(),
        )) else {
            continue;
        };
        for subject in binding["subjects"].items() {
            let holder = format!("{} `{}`", subject["kind"].str(), subject["name"].str());
            grants
                .entry((holder, reach))
                .or_default()
                .extend(role["rules"].items());
        }
    }
    grants
}

fn rights(rule: &Node) -> Vec<Right<'_>> {
    let names = if rule["resourceNames"].is_empty() {
        vec![None]
    } else {
        rule["resourceNames"].strs().map(Some).collect()
    };
    let mut all = Vec::new();
    for verb in rule["verbs"].strs() {
        all.extend(rule["nonResourceURLs"].strs().map(|resource| Right {
            verb,
            group: None,
            resource,
            name: None,
        }));
        for (group, resource) in rule["apiGroups"].strs().flat_map(|group| {
            rule["resources"]
                .strs()
                .map(move |resource| (group, resource))
        }) {
            all.extend(names.iter().map(|&name| Right {
                verb,
                group: Some(group),
                resource,
                name,
            }));
        }
    }
    all
}

/// What some rules grant together.
struct Held<'a> {
    rules: HashSet<String>,
    rights: HashSet<Right<'a>>,
}

impl<'a> Held<'a> {
    fn by(rules: impl Iterator<Item = &'a Node> + Clone) -> Held<'a> {
        Held {
            rules: rules.clone().map(Node::to_json).collect(),
            rights: rules.flat_map(rights).collect(),
        }
    }

    /// Looks up each spelling that would cover a right.
    fn covers(&self, right: &Right) -> bool {
        let mut resources = vec![right.resource.to_owned(), "*".to_owned()];
        if right.group.is_none() {
            let starts = right
                .resource
                .char_indices()
                .map(|(at, c)| &right.resource[..at + c.len_utf8()]);
            resources.extend(starts.map(|start| format!("{start}*")));
        } else if let Some((_, subresource)) = right.resource.split_once('/') {
            resources.push(format!("*/{subresource}"));
        }
        let is_held = |verb, group, name| {
            resources.iter().any(|resource| {
                self.rights.contains(&Right {
                    verb,
                    group,
                    resource,
                    name,
                })
            })
        };
        let groups = [right.group, right.group.and(Some("*"))];
        let holds_verb = |verb| {
            groups
                .into_iter()
                .any(|group| is_held(verb, group, None) || is_held(verb, group, right.name))
        };
        holds_verb(right.verb) || holds_verb("*")
    }
}

impl Right<'_> {
    /// As kubectl writes it: `deployments.apps/scale`.
    fn target(&self) -> String {
        let name = self
            .name
            .map(|name| format!(" named {name}"))
            .unwrap_or_default();
        match (self.group, self.resource.split_once('/')) {
            (None | Some(""), _) => format!("{}{name}", self.resource),
            (Some(group), Some((resource, sub))) => format!("{resource}.{group}/{sub}{name}"),
            (Some(group), None) => format!("{}.{group}{name}", self.resource),
        }
    }
}
