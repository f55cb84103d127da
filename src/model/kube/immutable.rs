//! The fields of shipped objects that the API server does not let an update change.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::rbac::Binding;
use super::secret::{ConfigMap, Secret};
use super::service::Service;
use super::{Object, ObjectView};
use crate::model::view::{Dict, Int, Text, objects};

objects! {
    PriorityClass[PriorityClass] {
        value: Int = "value";
        preemption_policy: Text = "preemptionPolicy";
    }
}

/// The paths of the fields for which the server refuses to turn `old` into `new`.
///
/// Roles, accounts, disruption budgets and network policies have none. A Deployment's and a CRD's
/// are not covered here.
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
    /// Runs a check if the objects are of its kind.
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

/// `apiGroup` has only one valid value, which is its default.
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
        refused.keep("data", plain(old.data()), plain(new.data()));
        let before = decoded(old.binary_data());
        refused.keep("binaryData", before, decoded(new.binary_data()));
    }
}

fn check_secret<'a>(old: Secret<'a>, new: Secret<'a>, refused: &mut Refused) {
    let type_of = |secret: Secret<'a>| secret.type_name().non_empty().unwrap_or("Opaque");
    refused.keep("type", type_of(old), type_of(new));
    if old.immutable().is_true() {
        refused.keep("immutable", true, new.immutable().is_true());
        refused.keep("data", stored_data(old), stored_data(new));
    }
}

type Data<'a> = BTreeMap<&'a str, Vec<u8>>;

fn stored_data(secret: Secret<'_>) -> Data<'_> {
    let mut data = decoded(secret.data());
    data.extend(plain(secret.string_data()));
    data
}

fn plain<'a>(values: Dict<'a, Text<'a>>) -> Data<'a> {
    let bytes_of = |(key, value): (&'a str, Text)| (key, value.or_empty().into());
    values.iter().map(bytes_of).collect()
}

fn decoded<'a>(values: Dict<'a, Text<'a>>) -> Data<'a> {
    let mut data = plain(values);
    for value in data.values_mut() {
        value.retain(|byte| !matches!(byte, b'\r' | b'\n'));
        if let Ok(bytes) = BASE64_STANDARD.decode(&value) {
            *value = bytes;
        }
    }
    data
}

/// What the server allocated stays when the new Service leaves it out.
fn check_service<'a>(old: Service<'a>, new: Service<'a>, refused: &mut Refused) {
    if old.type_name() == "ExternalName" || new.type_name() == "ExternalName" {
        return;
    }
    check_addresses(old, new, refused);

    let is_balanced = |service: Service| service.type_name() == "LoadBalancer";
    if old.is_headless() && (is_balanced(new) || new.type_name() == "NodePort") {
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

    // A second address or family may come or go, but not change.
    let second = |service: Service<'a>| service.cluster_ips().strs().nth(1);
    if let (Some(before), Some(after)) = (second(old), second(new)) {
        refused.keep("spec.clusterIPs", before, after);
    }
    if let (Some(before), Some(after)) = (old.ip_families().first(), new.ip_families().first()) {
        refused.keep("spec.ipFamilies", before, after);
    }
}
