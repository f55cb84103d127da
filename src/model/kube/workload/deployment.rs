//! Typed views of a Deployment and its `spec`.

use super::pod::Pod;
use crate::model::kube::selector::Selector;
use crate::model::view::{Any, Int, Text, objects, views};

objects! {
    Deployment[Deployment] in "apps.Deployment" {
        spec: DeploymentSpec = "spec";
        pod: Pod = "spec"."template";
    }
}

views! {
    DeploymentSpec in "apps.DeploymentSpec" {
        selector: Selector = "selector";
        pod: Pod = "template";
        replicas: Int = "replicas";
        strategy: Text = "strategy"."type";
        max_surge: Any = "strategy"."rollingUpdate"."maxSurge";
        max_unavailable: Any = "strategy"."rollingUpdate"."maxUnavailable";
        min_ready_seconds: Int = "minReadySeconds";
        progress_deadline_seconds: Int = "progressDeadlineSeconds";
    }
}

impl DeploymentSpec<'_> {
    /// Whether an update keeps every old pod until a new one is ready.
    pub fn keeps_old_pods(self) -> bool {
        let replicas = self.replicas().get().unwrap_or(1);
        let hundredths = |amount: Any| {
            let percent = amount
                .node()
                .as_str()
                .and_then(|it| it.strip_suffix('%')?.parse().ok());
            let percent: i64 = percent.unwrap_or(25);
            amount
                .node()
                .int()
                .map_or(percent.saturating_mul(replicas), |it| {
                    it.saturating_mul(100)
                })
        };
        // Kubernetes rounds the pods that may go down, and the extra pods up. With neither, one goes.
        let (unavailable, surge) = (
            hundredths(self.max_unavailable()),
            hundredths(self.max_surge()),
        );
        self.strategy() != "Recreate" && replicas > 0 && unavailable < 100 && surge > 0
    }
}

/// Anything with a pod template: a Deployment, or a deployment entry in a CSV.
pub trait Workload<'a>: Copy {
    fn pod(self) -> Pod<'a>;
}

impl<'a> Workload<'a> for Deployment<'a> {
    fn pod(self) -> Pod<'a> {
        Deployment::pod(self)
    }
}
