//! Finds operators that watch only their own namespace, whatever namespaces OLM assigns to them.

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding};
use crate::model::kube::syntax::names::is_dns_label;
use crate::model::kube::workload::container::{Container, Variable};
use crate::model::kube::workload::parameter::LocatedContainer;
use crate::model::olm::OWN_NAMESPACE;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::entries::{TARGET_NAMESPACES, WATCH_NAMESPACE};
use crate::text::source::{Placed, Pos};
use crate::text::words::words_of;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_watched)];

fn check_watched(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let modes = csv.supported_modes();
    let Some(mode) = modes.iter().rfind(|mode| **mode != OWN_NAMESPACE) else {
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
        let containers = deployment.located_containers().into_iter();
        for watch in containers.filter(|it| !it.is_init).filter_map(fixed_watch) {
            let cause = format!(
                "`{}` of Deployment `{}` is {}, \
                 so in `{mode}` mode the operator ignores the namespaces that it should watch",
                watch.name,
                deployment.name(),
                watch.value
            );
            let fix = format!(
                "take it from the `fieldRef` `{TARGET_NAMESPACES}`, or support only `OwnNamespace`"
            );
            findings.push(Code::WatchFixed.at(watch.pos, cause).help(fix));
        }
    }
}

/// A flag or an env var that settles what the operator watches.
struct FixedWatch<'a> {
    name: &'a str,
    /// What it is set to, in words.
    value: &'static str,
    pos: Pos,
}

fn fixed_watch(located: LocatedContainer<'_>) -> Option<FixedWatch<'_>> {
    const OWN: &str = "the pod's own namespace";
    let variables = located.container.variables().iter();
    let own: Vec<_> = variables
        .filter(|it| is_own_namespace(*it))
        .take(ENOUGH)
        .collect();
    if let Some(variable) = own.iter().find(|it| names_watch(it.name().or_empty())) {
        let name = variable.name().or_empty();
        return Some(FixedWatch {
            name,
            value: OWN,
            pos: variable.pos(),
        });
    }

    let mut parameters = located.parameters().into_iter();
    let watch = parameters.rfind(|it| names_watch(it.name))?;
    let is_copy = |of: &Variable| watch.value == format!("$({})", of.name());
    let value = if own.iter().any(is_copy) {
        OWN
    } else if watch.name == WATCH_NAMESPACE && is_dns_label(watch.value) {
        "one fixed namespace"
    } else {
        return None;
    };
    Some(FixedWatch {
        name: watch.name,
        value,
        pos: watch.pos(),
    })
}

/// Whether a name ends like `WATCH_NAMESPACE` or `--watch-namespaces`.
fn names_watch(name: &str) -> bool {
    let words = words_of(name).concat();
    words.trim_end_matches('s').ends_with("watchnamespace")
}

fn is_own_namespace(variable: Variable) -> bool {
    variable.holds_own_namespace()
        || variable.field_path() == "metadata.annotations['olm.operatorNamespace']"
}
