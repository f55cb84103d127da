//! Checks that a bundle declares the cluster add-ons that its objects need, such as Prometheus for
//! a ServiceMonitor. On a cluster without the add-on, OLM v0 fails the whole install plan.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::requirements::Declared;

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

    let declared = Declared::by(bundle);
    let provides = |package: &String| {
        add_on
            .package_word
            .is_some_and(|word| package.contains(word))
    };
    declared.groups.contains(add_on.group) || declared.packages.iter().any(provides)
}
