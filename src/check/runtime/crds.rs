//! Finds a bundle that was made without its CRDs, as from a chart that leaves them out by default.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::check::Rule;
use crate::finding::{Code, Finding, choices};
use crate::model::kube::groups::is_platform_group;
use crate::model::kube::network::admission::split_resource;
use crate::model::kube::rbac::PolicyRule;
use crate::model::kube::{ImageName, Kind};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::requirements::Declared;
use crate::model::view::{List, Text};
use crate::text::words::words_of;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_has_crds)];

const MOST_NAMED: usize = 3;

fn check_has_crds(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let has_crds = bundle.of(Kind::Crd).next().is_some() || !csv.owned_crds().is_empty();
    if has_crds || csv.all_rules().any(creates_crds) {
        return;
    }
    let declared = Declared::by(bundle);
    // A required package may bring any API.
    if !declared.packages.is_empty() {
        return;
    }

    let mut absent = AbsentApis {
        declared,
        places: IndexMap::new(),
    };
    for rule in csv.webhooks().iter().flat_map(|it| it.rules()) {
        absent.add(rule.groups(), rule.resources().iter());
    }
    let own_words = own_words(csv);
    for rule in csv.all_rules() {
        if !rule.verbs().covers("update") && !rule.verbs().covers("patch") {
            continue;
        }
        // Operators also take every right on APIs that they only use, such as Prometheus's.
        let mut projects = rule.groups().strs().filter_map(project_of);
        let is_own_group = projects.any(|project| own_words.contains(project));
        let shows_controller = |resource: &Text| {
            let (plural, subresource) = split_resource(resource.or_empty());
            matches!(subresource, "status" | "finalizers") || (plural == "*" && is_own_group)
        };
        absent.add(
            rule.groups(),
            rule.resources().iter().filter(shows_controller),
        );
    }

    if let Some((_, &place)) = absent.places.first() {
        let cause = format!(
            "the bundle has no CRD, and requires none for an API that it serves, such as {}, \
             so the operator will have nothing to watch",
            choices(absent.places.keys().take(MOST_NAMED))
        );
        let fix = "add the CRDs to the input, which for a chart takes `--include-crds` or a value \
                   such as `crds.enabled`; if another operator has them, list them under \
                   `customresourcedefinitions.required` in the base CSV";
        findings.push(Code::NoCrds.at(place, cause).help(fix));
    }
}

/// The words in the names and images of the operator's Deployments.
fn own_words(csv: Csv) -> HashSet<String> {
    let mut words = HashSet::new();
    for deployment in csv.deployments() {
        words.extend(words_of(deployment.name().or_empty()));
        for container in deployment.pod().containers() {
            let image = ImageName::split(container.image().or_empty());
            let path = image
                .host_and_path()
                .map_or(image.repository, |(_, path)| path);
            words.extend(words_of(path));
        }
    }
    words
}

/// The label of an API group that names its project: `fluxcd` in `source.toolkit.fluxcd.io`.
fn project_of(group: &str) -> Option<&str> {
    group.rsplit('.').nth(1)
}

/// Whether a rule shows that the operator installs CRDs itself. A wildcard shows no such intent.
fn creates_crds(rule: PolicyRule) -> bool {
    let resource = "customresourcedefinitions";
    rule.resources().contains(resource) && rule.allows("apiextensions.k8s.io", resource, "create")
}

/// The resources that the operator serves and that nothing provides, each with its first mention.
struct AbsentApis<'a> {
    declared: Declared,
    places: IndexMap<String, Text<'a>>,
}

impl<'a> AbsentApis<'a> {
    fn add(&mut self, groups: List<'a, Text<'a>>, resources: impl Iterator<Item = Text<'a>>) {
        let is_present = |group: &str| {
            is_platform_group(group) || !group.contains('.') || self.declared.groups.contains(group)
        };
        // With several groups, a resource may belong to the one that is present.
        let Some(group) = groups.first().filter(|_| !groups.strs().any(is_present)) else {
            return;
        };
        for resource in resources {
            let (plural, _) = split_resource(resource.or_empty());
            let name = match plural {
                "*" => group.to_string(),
                _ => format!("{plural}.{group}"),
            };
            self.places.entry(name).or_insert(resource);
        }
    }
}
