//! Typed views of a CSV's deployments, permissions, install modes and related images.

use crate::model::kube::rbac::PolicyRule;
use crate::model::kube::workload::deployment::{DeploymentSpec, Workload};
use crate::model::kube::workload::pod::Pod;
use crate::model::view::{Dict, Flag, List, Text, views};

views! {
    DeploymentEntry in "olm.StrategyDeploymentSpec" {
        name: Text = "name";
        labels: Dict<Text> = "label";
        spec: DeploymentSpec = "spec";
        pod: Pod = "spec"."template";
    }

    /// An item of `permissions` or `clusterPermissions`: a ServiceAccount and its RBAC rules.
    Permission in "olm.StrategyDeploymentPermissions" {
        account: Text = "serviceAccountName";
        rules: List<PolicyRule> = "rules";
    }

    InstallMode in "olm.InstallMode" {
        name: Text = "type";
        supported: Flag = "supported";
    }

    RelatedImage in "olm.RelatedImage" {
        name: Text = "name";
        image: Text = "image";
    }
}

impl<'a> Workload<'a> for DeploymentEntry<'a> {
    fn pod(self) -> Pod<'a> {
        DeploymentEntry::pod(self)
    }
}
