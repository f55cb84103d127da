//! Finds containers that the API server accepts, and that the kubelet cannot start or probe.

use crate::check::Rule;
use crate::finding::{Code, Finding, choices};
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::bundle::Bundle;
use crate::model::view::PortRef;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_containers)];

const NEVER_READY: &str = "the pod never becomes ready";

fn check_containers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        let pod = deployment.pod();
        for container in pod.all_containers() {
            let subject = format!(
                "container `{}` of Deployment `{}`",
                container.name(),
                deployment.name()
            );
            check_port_names(container, &subject, findings);
            findings.extend(root_refused(pod, container, &subject));
        }
    }
}

/// The kubelet looks a port's name up in the container itself, and not in the rest of the pod.
fn check_port_names(container: Container, subject: &str, findings: &mut Vec<Finding>) {
    let users = [
        (
            container.startup_probe().port(),
            "startup probe",
            NEVER_READY,
        ),
        (
            container.readiness_probe().port(),
            "readiness probe",
            NEVER_READY,
        ),
        (
            container.liveness_probe().port(),
            "liveness probe",
            "it never runs",
        ),
        (
            container.start_hook_port(),
            "`postStart` hook",
            "the container is killed at each start",
        ),
        (
            container.stop_hook_port(),
            "`preStop` hook",
            "it never runs",
        ),
    ];
    let declared = container.ports().iter();
    let names: Vec<_> = declared
        .filter_map(|port| port.name().non_empty())
        .collect();
    for (port, user, effect) in users {
        if let Some(PortRef::Name(name)) = port.get()
            && !names.contains(&name)
        {
            let cause = format!(
                "the {user} of {subject} uses the port `{name}`, \
                 which that container does not declare, so {effect}"
            );
            let fix = if names.is_empty() {
                "write the port's number".to_owned()
            } else {
                format!("write the port's number, or name {}", choices(&names))
            };
            findings.push(Code::ProbePortUnknown.at(port, cause).help(fix));
        }
    }
}

fn root_refused(pod: Pod, container: Container, subject: &str) -> Option<Finding> {
    let (own, shared) = (container.security(), pod.security());
    let user = own.user().if_set().unwrap_or(shared.user());
    let non_root = own.non_root().if_set().unwrap_or(shared.non_root());
    if user.get() != Some(0) || !non_root.is_true() {
        return None;
    }
    let cause = format!(
        "{subject} has `runAsUser: 0` and `runAsNonRoot: true`, so the kubelet does not start it"
    );
    let fix = "run it as another user, or set `runAsNonRoot: false` on that container";
    let finding = Code::RootRefused.at(user, cause).help(fix);
    Some(finding.note(non_root, "`runAsNonRoot` is set here"))
}
