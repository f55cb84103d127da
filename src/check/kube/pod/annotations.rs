//! Checks the pod annotations that the API server validates, such as seccomp and AppArmor profiles.

use std::collections::HashSet;

use crate::check::kube::constraints;
use crate::check::kube::refusals::Refusals;
use crate::model::kube::constraints::pod::syntax::DESCENDING_PATH;
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::security::Profile;

const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
/// The prefix of a per-container seccomp annotation, whose key ends in the container's name.
const SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";

pub fn check_profiles(pod: Pod, refusals: &mut Refusals) {
    let containers: HashSet<_> = pod.all_containers().map(Container::name).collect();
    for (key, value) in pod.meta().annotations().iter() {
        let is_valid = if let Some(container) = key.strip_prefix(APP_ARMOR) {
            if !containers.contains(container) {
                let fault =
                    format!("there is no container `{container}` for this AppArmor profile");
                let fix = "end the annotation's key in a container's name";
                refusals.add(value, fault, fix);
            }
            is_app_armor_profile(value.or_empty())
        } else if key == POD_SECCOMP || key.starts_with(SECCOMP) {
            is_seccomp_profile(value.or_empty())
        } else {
            true
        };

        if !is_valid {
            let fix = "use `runtime/default`, `unconfined` or `localhost/NAME`";
            refusals.add(value, format!("`{value}` is not a profile"), fix);
        }
    }
}

fn is_app_armor_profile(text: &str) -> bool {
    matches!(text, "" | "runtime/default" | "unconfined") || text.starts_with("localhost/")
}

fn is_seccomp_profile(text: &str) -> bool {
    match text.strip_prefix("localhost/") {
        Some(path) => (DESCENDING_PATH.allows)(path),
        None => matches!(text, "runtime/default" | "docker/default" | "unconfined"),
    }
}

pub fn check_profiles_agree(pod: Pod, refusals: &mut Refusals) {
    let annotations = pod.meta().annotations();
    let mut compare = |key: &str, profile: Profile| {
        let annotation = annotations.at(key);
        // Skip an annotation that is not a valid profile, because `check_profiles` reports it.
        let named = annotation
            .get()
            .filter(|it| is_seccomp_profile(it) || is_app_armor_profile(it));
        if named.is_some_and(|it| !profile.agrees_with(it)) {
            let fault = format!("`{key}` names another profile than `securityContext` does");
            refusals.add(annotation, fault, "remove the annotation");
        }
    };

    compare(POD_SECCOMP, pod.security().seccomp());
    for container in pod.all_containers() {
        let name = container.name();
        let security = container.security();
        compare(&format!("{SECCOMP}{name}"), security.seccomp());

        let own = security.app_armor().if_set();
        let app_armor = own.unwrap_or(pod.security().app_armor());
        compare(&format!("{APP_ARMOR}{name}"), app_armor);
    }
}

pub fn check_deletion_cost(pod: Pod, refusals: &mut Refusals) {
    const KEY: &str = "controller.kubernetes.io/pod-deletion-cost";
    let cost = pod.meta().annotations().at(KEY);
    let Some(text) = cost.get() else {
        return;
    };
    let is_padded = text.starts_with(['+', '0']) && text != "0";
    if is_padded || text.parse::<i32>().is_err() {
        let fix = "use a 32-bit integer, with no `+` or zero in front";
        refusals.add(cost, format!("`{KEY}` cannot be `{text}`"), fix);
    }
}

pub fn check_mirror(pod: Pod, refusals: &mut Refusals) {
    const KEY: &str = "kubernetes.io/config.mirror";
    let mark = pod.meta().annotations().at(KEY);
    if mark.is_set() && pod.node_name().is_empty() {
        let fault = format!("`{KEY}` is only for the mirror pods that a kubelet creates");
        refusals.add(mark, fault, "remove the annotation");
    }
}

/// Checks the legacy annotation that lists tolerations as JSON. The API server still validates it.
pub fn check_tolerations(pod: Pod, refusals: &mut Refusals) {
    const KEY: &str = "scheduler.alpha.kubernetes.io/tolerations";
    let annotation = pod.meta().annotations().at(KEY);
    let Some(text) = annotation.non_empty() else {
        return;
    };
    let Ok(items) = serde_json::from_str::<Option<Vec<serde_json::Value>>>(text) else {
        let fix = "remove it, and list them under `tolerations`";
        refusals.add(annotation, format!("`{KEY}` is not a JSON list"), fix);
        return;
    };
    for item in items.unwrap_or_default() {
        constraints::check(&item.into(), annotation, "core.Toleration", refusals);
    }
}
