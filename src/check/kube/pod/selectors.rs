//! Checks `matchLabelKeys` and `mismatchLabelKeys`, which add the pod's own labels to a selector.

use std::collections::HashSet;

use crate::check::kube::refusals::Refusals;
use crate::check::repeats;
use crate::model::kube::workload::pod::Pod;

pub fn check_label_keys(pod: Pod, refusals: &mut Refusals) {
    for term in pod.pod_terms() {
        let mismatched: HashSet<_> = term.mismatch_keys().strs().collect();
        let repeated: HashSet<_> = repeats(term.selector().keys(), |key| *key).collect();

        for key in term.match_keys() {
            if mismatched.contains(key.or_empty()) {
                let fault = format!("`{key}` is in both `matchLabelKeys` and `mismatchLabelKeys`");
                refusals.add(key, fault, "remove one of them");
            } else if repeated.contains(key.or_empty()) {
                let fault = format!("`{key}` is in both `matchLabelKeys` and `labelSelector`");
                refusals.add(key, fault, "remove it from `matchLabelKeys`");
            }
        }
    }
}
