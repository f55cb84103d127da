//! Suggests what to use instead of each Kubernetes kind that a bundle cannot contain.

use crate::model::kube::Object;

/// Whether the object is an IngressClass or a GatewayClass, by which users select a controller.
pub fn is_controller_class(object: &Object) -> bool {
    matches!(
        (object.group(), object.kind_name()),
        ("networking.k8s.io", "IngressClass") | ("gateway.networking.k8s.io", "GatewayClass")
    )
}

/// Returns the advice to show for an object whose kind OLM does not install.
pub fn advice(object: &Object) -> &'static str {
    match (object.group(), object.kind_name()) {
        ("apps", "StatefulSet" | "ReplicaSet")
        | ("", "Pod" | "ReplicationController")
        | ("apps.openshift.io", "DeploymentConfig") => {
            "make it a Deployment, the only workload that OLM runs, or have the operator create it"
        }
        ("apps" | "extensions", "Deployment") => "change its `apiVersion` to `apps/v1`",
        ("apps" | "extensions", "DaemonSet") => {
            "have the operator create it, or make it a Deployment if it need not run on every node"
        }
        ("batch", "Job") => "do that work in an init container, or when the operator starts",
        ("batch", "CronJob") => "have the operator do that work on a timer, or create the CronJob",
        ("autoscaling", "HorizontalPodAutoscaler") | ("keda.sh", "ScaledObject") => {
            "turn autoscaling off, and set the Deployment's `replicas`"
        }
        ("", "PersistentVolumeClaim") => {
            "give the pod an `ephemeral` or `emptyDir` volume, \
             or tell users to create the claim before they install"
        }
        ("", "Endpoints") | ("discovery.k8s.io", "EndpointSlice") => {
            "give its Service a selector, or have the operator create it"
        }
        ("", "ResourceQuota" | "LimitRange") => {
            "remove it and set the containers' `resources`: \
             a namespace's limits are for its administrator to choose"
        }
        _ if is_controller_class(object) => {
            "have the operator create it, or tell users to in your description; \
             then turn it off in the chart's values, or list it under `exclude` in bundlesmith.yaml"
        }
        ("networking.k8s.io" | "extensions", "Ingress")
        | ("route.openshift.io", "Route")
        | ("gateway.networking.k8s.io", _) => {
            "remove it, and tell users which Service to expose: host names differ in each cluster"
        }
        ("storage.k8s.io", "CSIDriver") => {
            "have the operator create it, with `create` on `csidrivers` in a ClusterRole"
        }
        ("storage.k8s.io", "StorageClass")
        | ("snapshot.storage.k8s.io", "VolumeSnapshotClass")
        | ("node.k8s.io", "RuntimeClass")
        | ("resource.k8s.io", "DeviceClass")
        | ("", "PersistentVolume") => {
            "give it to the cluster's administrator as an example in your description, \
             or have the operator create it"
        }
        ("policy" | "extensions", "PodSecurityPolicy") => {
            "remove it, since Kubernetes 1.25 dropped that kind; set the pods' `securityContext`"
        }
        ("security.openshift.io", "SecurityContextConstraints") => {
            "grant the account `use` of one of OpenShift's own SCCs, such as `nonroot-v2`, in a role"
        }
        ("admissionregistration.k8s.io", _) => {
            "move the rules into the CRD's schema or a webhook, \
             or have the operator create the policy and its binding"
        }
        ("flowcontrol.apiserver.k8s.io", _) => {
            "remove it, and the operator's requests get the usual priority; \
             or tell the cluster's administrator to create it"
        }
        ("cilium.io" | "projectcalico.org" | "crd.projectcalico.org", kind)
            if kind.ends_with("NetworkPolicy") =>
        {
            "ship a `networking.k8s.io` NetworkPolicy in its place"
        }
        ("grafana.integreatly.org" | "integreatly.org", "GrafanaDashboard") => {
            "ship the dashboard in a ConfigMap"
        }
        ("operators.coreos.com", "Subscription") => {
            "list that operator under `dependencies` in `bundlesmith.yaml`"
        }
        ("operators.coreos.com", "OperatorGroup" | "CatalogSource") => {
            "remove it: whoever installs the operator creates it"
        }
        _ => "have the operator create it, or remove it",
    }
}
