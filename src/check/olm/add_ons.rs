//! Checks that a bundle declares the cluster add-ons that its objects need, such as Prometheus for
//! a ServiceMonitor. On a cluster without the add-on, OLM v0 fails the whole install plan.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::property::{Constraint, Property, PropertyType};

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_declared)];

/// An optional cluster component that provides an API group.
struct AddOn {
    group: &'static str,
    name: &'static str,
    /// A substring that the name of every OLM package that provides this add-on contains.
    package_word: Option<&'static str>,
    is_in_openshift: bool,
}

const ADD_ONS: [AddOn; 3] = [
    AddOn {
        group: "monitoring.coreos.com",
        name: "the Prometheus operator",
        package_word: Some("prometheus"),
        is_in_openshift: true,
    },
    AddOn {
        group: "autoscaling.k8s.io",
        name: "the vertical pod autoscaler",
        package_word: Some("vertical-pod-autoscaler"),
        is_in_openshift: false,
    },
    AddOn {
        group: "console.openshift.io",
        name: "OpenShift's console",
        package_word: None,
        is_in_openshift: true,
    },
];

fn check_declared(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for add_on in &ADD_ONS {
        let mut objects = bundle
            .manifests
            .iter()
            .filter(|it| it.group() == add_on.group)
            .peekable();
        if objects.peek().is_none() || is_declared(add_on, bundle) {
            continue;
        }
        for object in objects {
            let cause = format!(
                "{object} fails the install on a cluster without {}, \
                 and the bundle does not say that it needs it",
                add_on.name
            );
            let fix = format!(
                "list the kinds of `{}` that it ships in the CSV's `nativeAPIs`, \
                 or have the operator create these objects where it can",
                add_on.group
            );
            let finding = Code::ApiUndeclared.at(object.header().kind(), cause);
            findings.push(finding.help(fix).recurring());
        }
    }
}

/// Whether the bundle declares a need for the add-on. Requiring any kind of its group is enough.
fn is_declared(add_on: &AddOn, bundle: &Bundle) -> bool {
    if add_on.is_in_openshift && bundle.metadata.names_openshift_versions() {
        return true;
    }

    let csv = bundle.csv();
    let mut needs = DeclaredDependencies::default();
    needs
        .groups
        .extend(csv.required_crds().iter().map(|it| it.api().group));
    needs
        .groups
        .extend(csv.native_apis().iter().map(|it| it.group().or_empty()));
    needs
        .groups
        .extend(bundle.all::<Crd>().map(|it| it.group().or_empty()));

    let properties = bundle.properties();
    let required = properties
        .iter()
        .map(Property::of)
        .filter(|it| it.is_requirement());
    for entry in required.chain(bundle.metadata.dependencies.iter().map(Property::of)) {
        needs.groups.insert(entry.group().or_empty());
        needs.packages.push(entry.package().or_empty());
        if entry.has_type(PropertyType::Constraint) {
            needs.add_constraint(entry.value().read_as());
        }
    }

    let provides = |package: &&str| {
        add_on
            .package_word
            .is_some_and(|word| package.contains(word))
    };
    needs.groups.contains(add_on.group) || needs.packages.iter().any(provides)
}

/// The API groups and OLM packages that a bundle declares as its requirements.
#[derive(Default)]
struct DeclaredDependencies<'a> {
    groups: HashSet<&'a str>,
    packages: Vec<&'a str>,
}

impl<'a> DeclaredDependencies<'a> {
    fn add_constraint(&mut self, constraint: Constraint<'a>) {
        self.groups.insert(constraint.group().or_empty());
        self.packages.push(constraint.package_name().or_empty());
        for part in constraint
            .all()
            .parts()
            .iter()
            .chain(constraint.any().parts())
        {
            self.add_constraint(part);
        }
    }
}
