//! Finds monitors that hard-code the operator's namespace. OLM copies them as they are.

use std::cell::LazyCell;

use super::namespaces::{Host, OwnNames};
use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding};
use crate::model::kube::Object;
use crate::model::kube::monitor::Monitor;
use crate::model::kube::network::service::Service;
use crate::model::olm::bundle::Bundle;
use crate::model::view::Text;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_monitors)];

fn check_monitors(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let objects = bundle.manifests.iter();
    let monitors = objects.filter_map(|object| Some((object, Monitor::in_object(object)?)));
    let own = LazyCell::new(|| OwnNames::of(bundle));
    for (object, monitor) in monitors.take(ENOUGH) {
        for endpoint in monitor.endpoints() {
            let name = endpoint.server_name();
            if let Some(host) = Host::parse(name.or_empty())
                && own.has_host(&host, &bundle.input)
                && !endpoint.skips_verification().is_true()
            {
                let fix =
                    "have the operator create the monitor, with its own namespace in `serverName`";
                findings.push(fixed(object, name, host.namespace).help(fix));
            }
        }

        let namespaces = monitor.namespaces();
        if let Some(only) = namespaces.first()
            && namespaces.len() == 1
            && !monitor.any_namespace().is_true()
            && (bundle.input.namespaces.contains(only.or_empty())
                || selects_own(bundle, object, monitor))
        {
            let fix =
                "remove `namespaceSelector`, since a monitor looks in its own namespace by default";
            findings.push(fixed(object, only, only.or_empty()).help(fix));
        }
    }
}

/// Whether the monitor is for a Service or a pod of this bundle.
fn selects_own(bundle: &Bundle, object: &Object, monitor: Monitor) -> bool {
    let selector = monitor.selector();
    let mut services = bundle.all::<Service>();
    let mut deployments = bundle.csv().deployments().iter();
    let selects = match object.kind_name() {
        "PodMonitor" => deployments.any(|it| selector.matches(it.pod().labels())),
        _ => services.any(|it| selector.matches(it.meta().labels())),
    };
    selects && selector.is_opt_in()
}

fn fixed(monitor: &Object, place: Text, namespace: &str) -> Finding {
    let cause = format!(
        "{monitor} names the namespace `{namespace}`, but OLM installs the operator \
         where the user chooses, and anywhere else nothing is scraped"
    );
    Code::NamespaceFixed.at(place, cause)
}
