//! Finds rolling updates that cannot finish on a cluster with no node to spare.

use super::Values;
use crate::finding::{Code, Finding};
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::scheduling::PodTerm;
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;

pub fn check_can_finish(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        if deployment.spec().keeps_old_pods()
            && let Some((place, reason)) = why_one_per_node(deployment.pod())
        {
            let cause = format!(
                "an upgrade of Deployment `{}` starts a new pod before it stops an old one, \
                 and {reason}, so without a spare node it never ends",
                deployment.name()
            );
            let fix =
                "set `strategy.type: Recreate`, or `strategy.rollingUpdate.maxUnavailable: 1`";
            findings.push(Code::RolloutStuck.at(place, cause).help(fix));
        }
    }
}

fn why_one_per_node(pod: Pod) -> Option<(Pos, String)> {
    for port in pod.containers().iter().flat_map(Container::ports) {
        let on_host = if pod.host_network().is_true() {
            port.number()
        } else {
            port.host_port()
        };
        if let Some(number) = on_host.get().filter(|number| *number > 0) {
            return Some((on_host.pos(), format!("both need the host's port {number}")));
        }
    }
    let term = pod
        .anti_affinity()
        .required()
        .iter()
        .find(|term| repels_old_pods(*term, pod))?;
    Some((
        term.pos(),
        "their anti-affinity keeps the two apart".to_owned(),
    ))
}

fn repels_old_pods(term: PodTerm, pod: Pod) -> bool {
    let selector = term.selector();
    let spares_old_pods = term.match_keys().contains("pod-template-hash");
    selector.is_set() && selector.matches(pod.labels()) && !spares_old_pods
}
