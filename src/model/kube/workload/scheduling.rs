//! Typed views of pod affinity, pod anti-affinity and topology spread constraints.

use super::pod::Pod;
use crate::model::kube::selector::Selector;
use crate::model::view::{List, Text, views};

views! {
    PodAffinity in "core.PodAffinity" {
        required: List<PodTerm> = "requiredDuringSchedulingIgnoredDuringExecution";
        preferred: List<WeightedTerm> = "preferredDuringSchedulingIgnoredDuringExecution";
    }

    WeightedTerm in "core.WeightedPodAffinityTerm" {
        term: PodTerm = "podAffinityTerm";
    }

    /// A pod affinity term or a topology spread constraint. Both select other pods by label.
    PodTerm in "core.PodAffinityTerm" {
        selector: Selector = "labelSelector";
        match_keys: List<Text> = "matchLabelKeys";
        mismatch_keys: List<Text> = "mismatchLabelKeys";
    }
}

impl<'a> Pod<'a> {
    pub fn pod_terms(self) -> Vec<PodTerm<'a>> {
        let mut terms = Vec::from_iter(self.spread());
        for affinity in [self.affinity(), self.anti_affinity()] {
            terms.extend(affinity.required());
            terms.extend(affinity.preferred().iter().map(WeightedTerm::term));
        }
        terms
    }
}
