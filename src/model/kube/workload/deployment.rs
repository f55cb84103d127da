//! Typed views of a Deployment and its `spec`.

use super::pod::Pod;
use crate::model::kube::selector::Selector;
use crate::model::view::{Any, Int, objects, views};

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
        max_surge: Any = "strategy"."rollingUpdate"."maxSurge";
        max_unavailable: Any = "strategy"."rollingUpdate"."maxUnavailable";
        min_ready_seconds: Int = "minReadySeconds";
        progress_deadline_seconds: Int = "progressDeadlineSeconds";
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
