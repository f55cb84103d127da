//! Finds a bundle that was made without its CRDs, as from a chart that leaves them out by default.

use indexmap::IndexMap;

use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::kube::Kind;
use crate::model::kube::crd::is_platform_group;
use crate::model::kube::network::admission::split_resource;
use crate::model::kube::rbac::PolicyRule;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::requirements::Declared;
use crate::model::view::{List, Text};

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_has_crds)];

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
    for rule in csv
        .all_rules()
        .filter(|it| it.verbs().covers("update") || it.verbs().covers("patch"))
    {
        let resources = rule.resources().iter();
        absent.add(
            rule.groups(),
            resources.filter(|it| it.or_empty().ends_with("/status")),
        );
    }

    if let Some((_, &place)) = absent.places.first() {
        let cause = format!(
            "the bundle has no CRD and requires none for {}, \
             so the operator will have nothing to watch",
            list(absent.places.keys())
        );
        let fix = "add the CRDs to the input, which for a chart takes `--include-crds` or a value \
                   such as `crds.enabled`; if another operator has them, list them under \
                   `customresourcedefinitions.required` in the base CSV";
        findings.push(Code::NoCrds.at(place, cause).help(fix));
    }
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
            self.places
                .entry(format!("{plural}.{group}"))
                .or_insert(resource);
        }
    }
}
