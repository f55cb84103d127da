//! Finds operators that watch only their own namespace, whatever namespaces OLM assigns to them.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::workload::container::{Container, Variable};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::entries::{TARGET_NAMESPACES, WATCH_NAMESPACE};

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_watched)];

fn check_watched(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let modes = csv.supported_modes();
    let Some(mode) = modes.iter().rfind(|mode| **mode != "OwnNamespace") else {
        return;
    };
    // An operator that is told OLM's namespaces somewhere uses its own on purpose elsewhere.
    let containers = csv
        .deployments()
        .iter()
        .flat_map(|it| it.pod().containers());
    let mut variables = containers.flat_map(Container::variables);
    if variables.any(|it| it.field_path() == TARGET_NAMESPACES) {
        return;
    }

    for deployment in csv.deployments() {
        for variable in deployment.pod().containers().iter().filter_map(fixed_watch) {
            let cause = format!(
                "`{}` of Deployment `{}` is the pod's own namespace, \
                 so in `{mode}` mode the operator ignores the namespaces that it should watch",
                variable.name(),
                deployment.name()
            );
            let fix = format!(
                "take it from the `fieldRef` `{TARGET_NAMESPACES}`, or support only `OwnNamespace`"
            );
            findings.push(Code::WatchFixed.at(variable, cause).help(fix));
        }
    }
}

fn fixed_watch(container: Container<'_>) -> Option<Variable<'_>> {
    let variables = container.variables();
    let is_watch = |it: &Variable| it.name().or_empty().trim_end_matches('S') == WATCH_NAMESPACE;
    let watch = variables.iter().filter(is_watch).last()?;

    let mut own = variables.iter().filter(|it| is_own_namespace(*it));
    let is_copy = |of: Variable| watch.value() == format!("$({})", of.name()).as_str();
    (is_own_namespace(watch) || own.any(is_copy)).then_some(watch)
}

fn is_own_namespace(variable: Variable) -> bool {
    variable.holds_own_namespace()
        || variable.field_path() == "metadata.annotations['olm.operatorNamespace']"
}
