//! Finds changes to immutable fields, which the API server rejects when an object is updated.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::model::kube::network::service::Service;
use crate::model::kube::rbac::Binding;
use crate::model::kube::secret::{ConfigMap, Entry, Secret};
use crate::model::kube::{Object, ObjectView};
use crate::model::view::{Int, Text, objects};

objects! {
    PriorityClass[PriorityClass] {
        value: Int = "value";
        preemption_policy: Text = "preemptionPolicy";
    }
}

/// Returns the paths of the immutable fields that an update from `old` to `new` would change.
///
/// Roles, ServiceAccounts, PodDisruptionBudgets and NetworkPolicies have no immutable fields. This
/// function does not cover Deployments and CRDs.
pub fn refused_fields(old: &Object, new: &Object) -> Vec<&'static str> {
    let mut refused = Refused::default();
    refused.check(old, new, check_binding);
    refused.check(old, new, check_config_map);
    refused.check(old, new, check_priority_class);
    refused.check(old, new, check_secret);
    refused.check(old, new, check_service);
    refused.0
}

#[derive(Default)]
struct Refused(Vec<&'static str>);

impl Refused {
    /// Runs `check` if both objects are of the kind that the view `V` reads.
    fn check<'a, V: ObjectView<'a>>(
        &mut self,
        old: &'a Object,
        new: &'a Object,
        check: fn(V, V, &mut Refused),
    ) {
        if let (Some(old), Some(new)) = (old.read_as(), new.read_as()) {
            check(old, new, self);
        }
    }

    fn keep<T: PartialEq>(&mut self, path: &'static str, old: T, new: T) {
        if old != new {
            self.0.push(path);
        }
    }
}

/// Compares `roleRef` without its `apiGroup`, whose only valid value is also its default.
fn check_binding<'a>(old: Binding<'a>, new: Binding<'a>, refused: &mut Refused) {
    let before = old.role_ref();
    let after = new.role_ref();
    refused.keep("roleRef.kind", before.kind(), after.kind());
    refused.keep("roleRef.name", before.name(), after.name());
}

fn check_priority_class<'a>(old: PriorityClass<'a>, new: PriorityClass<'a>, refused: &mut Refused) {
    let value = |class: PriorityClass| class.value().get().unwrap_or(0);
    let preempts = |class: PriorityClass| class.preemption_policy() != "Never";
    refused.keep("value", value(old), value(new));
    refused.keep("preemptionPolicy", preempts(old), preempts(new));
}

fn check_config_map<'a>(old: ConfigMap<'a>, new: ConfigMap<'a>, refused: &mut Refused) {
    if old.immutable().is_true() {
        refused.keep("immutable", true, new.immutable().is_true());
        let texts = |map: ConfigMap<'a>| by_key(map.text_entries());
        let binaries = |map: ConfigMap<'a>| by_key(map.binary_entries());
        refused.keep("data", texts(old), texts(new));
        refused.keep("binaryData", binaries(old), binaries(new));
    }
}

fn check_secret<'a>(old: Secret<'a>, new: Secret<'a>, refused: &mut Refused) {
    let type_of = |secret: Secret<'a>| secret.type_name().non_empty().unwrap_or("Opaque");
    refused.keep("type", type_of(old), type_of(new));
    if old.immutable().is_true() {
        refused.keep("immutable", true, new.immutable().is_true());
        refused.keep("data", by_key(old.entries()), by_key(new.entries()));
    }
}

fn by_key(entries: Vec<Entry<'_>>) -> BTreeMap<&str, Cow<'_, [u8]>> {
    entries.into_iter().map(|it| (it.key, it.bytes)).collect()
}

/// Compares two Services. The server keeps an address or port it allocated if `new` leaves it out.
fn check_service<'a>(old: Service<'a>, new: Service<'a>, refused: &mut Refused) {
    if old.is_alias() || new.is_alias() {
        return;
    }
    check_addresses(old, new, refused);

    let is_balanced = |service: Service| service.type_name() == "LoadBalancer";
    if old.is_headless() && new.has_node_ports() {
        refused.0.push("spec.type");
    }
    if !is_balanced(old) || !is_balanced(new) {
        return;
    }

    let class = old.load_balancer_class();
    refused.keep("spec.loadBalancerClass", class, new.load_balancer_class());
    let port = new.health_check_port().get();
    if old.external_traffic_policy() == "Local" && port.is_some() {
        refused.keep(
            "spec.healthCheckNodePort",
            old.health_check_port().get(),
            port,
        );
    }
}

fn check_addresses<'a>(old: Service<'a>, new: Service<'a>, refused: &mut Refused) {
    if let Some(address) = new.primary_address() {
        refused.keep("spec.clusterIP", old.primary_address(), Some(address));
    }
    if old.is_headless() {
        return;
    }

    // A second cluster IP or IP family may be added or removed, but not changed.
    let second = |service: Service<'a>| service.cluster_ips().strs().nth(1);
    if let (Some(before), Some(after)) = (second(old), second(new)) {
        refused.keep("spec.clusterIPs", before, after);
    }
    if let (Some(before), Some(after)) = (old.ip_families().first(), new.ip_families().first()) {
        refused.keep("spec.ipFamilies", before, after);
    }
}
