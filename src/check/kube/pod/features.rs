//! Checks pod fields that only some versions of Kubernetes support.

use crate::check::Rule;
use crate::check::kube::refusals::Refusals;
use crate::finding::{Code, Finding};
use crate::model::known_versions::TESTED_KUBERNETES;
use crate::model::kube::version::{KubeTarget, KubeVersion, TooOld};
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::bundle::Bundle;
use crate::model::view::Text;
use crate::text::source::Pos;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_restart_policies)];

/// The first Kubernetes version that allows `restartPolicy` on containers other than sidecars.
const ANY_RESTART_POLICY: KubeVersion = KubeVersion::new(1, 34);

pub fn check_gated_fields(pod: Pod, target: KubeTarget, refusals: &mut Refusals) {
    if target.named.or(target.least) > Some(TESTED_KUBERNETES) {
        return;
    }
    let mut refuse = |place: Pos, what: &str| {
        let fault = format!("{what} is turned off in Kubernetes {TESTED_KUBERNETES}");
        let fix = "remove it, or set the CSV's `minKubeVersion` to a version that has it";
        refusals.add(place, fault, fix);
    };

    for variable in pod.all_containers().flat_map(Container::variables) {
        if variable.file().is_set() {
            refuse(variable.file().pos(), "`fileKeyRef`");
        }
    }
    if pod.relabelling() == "MountOption" {
        refuse(pod.relabelling().pos(), "`MountOption`");
    }
}

/// Checks each container's `restartPolicy`. Before Kubernetes 1.34, only a sidecar may have one.
fn check_restart_policies(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let too_old = bundle.kube_target().older_than(ANY_RESTART_POLICY);
    for deployment in bundle.csv().deployments() {
        let pod = deployment.pod();
        let others = pod.init_containers().iter().filter(|it| !it.is_sidecar());
        let containers = pod.containers().iter().chain(others);
        for policy in containers.filter_map(|it| it.restart_policy().if_set()) {
            findings.extend(judge_restart_policy(policy, too_old));
        }
    }
}

fn judge_restart_policy(policy: Text, too_old: Option<TooOld>) -> Option<Finding> {
    let refused_by = |release| {
        let cause = format!("Kubernetes {release} refuses `{policy}` as this `restartPolicy`");
        let fix = "remove it; only an init container may have one, and only `Always`";
        Code::DeploymentInvalid.at(policy, cause).help(fix)
    };
    match too_old {
        Some(TooOld::Named(release)) => Some(refused_by(release)),
        Some(TooOld::Admitted(release)) => Some(refused_by(release).tolerated()),
        None if matches!(policy.or_empty(), "Always" | "OnFailure" | "Never") => None,
        None => {
            let cause = format!("a container's `restartPolicy` cannot be `{policy}`");
            let finding = Code::DeploymentInvalid.at(policy, cause);
            Some(
                finding
                    .help("use `Always`, `OnFailure` or `Never`")
                    .tolerated(),
            )
        }
    }
}
