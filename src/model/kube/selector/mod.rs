//! Matches selectors against labels.

pub mod text;

use std::collections::HashMap;

use super::meta::Labels;
use super::syntax::names::LABEL_LIMIT;
use super::workload::deployment::Workload;
use crate::model::view::{Dict, List, Text, views};
use crate::text::yaml::Node;

views! {
    /// A label selector with `matchLabels` and `matchExpressions`. Services use `Labels` instead.
    Selector in "meta.LabelSelector" {
        pairs: Dict<Text> = "matchLabels";
        expressions: List<Requirement> = "matchExpressions";
    }

    Requirement in "meta.LabelSelectorRequirement" {
        key: Text = "key";
        operator: Text = "operator";
        values: List<Text> = "values";
    }
}

impl<'a> Selector<'a> {
    /// The label keys that the selector uses, in `matchLabels` and in `matchExpressions`.
    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        let of_expressions = self.expressions().iter().map(|it| it.key().or_empty());
        self.pairs().keys().chain(of_expressions)
    }

    /// Whether an object needs some label to match, so that unlabelled objects are not selected.
    pub fn is_opt_in(self) -> bool {
        !self.matches(Labels::of(&Node::default()))
    }

    pub fn matches(self, labels: Labels) -> bool {
        let has_pairs = unmatched(self.pairs(), labels).next().is_none();
        has_pairs && self.expressions().iter().all(|term| term.matches(labels))
    }
}

impl Requirement<'_> {
    pub fn matches(self, labels: Labels) -> bool {
        let value = labels.at(self.key().or_empty()).get();
        let is_listed = value.is_some_and(|value| self.values().contains(value));
        match self.operator().get() {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("Exists") => value.is_some(),
            Some("DoesNotExist") => value.is_none(),
            _ => false,
        }
    }
}

/// Returns the selector's key-value `pairs` that are missing from `labels` or differ there.
pub fn unmatched<'a>(
    pairs: Labels<'a>,
    labels: Labels<'a>,
) -> impl Iterator<Item = (&'a str, Text<'a>)> {
    let pairs = pairs.iter();
    pairs.filter(move |(key, value)| labels.at(key).node() != value.node())
}

/// An index of Deployments, or of a CSV's deployment entries, by their pod template labels.
pub struct PodIndex<'a, T> {
    pub deployments: Vec<T>,
    by_label: HashMap<(&'a str, Text<'a>), Vec<T>>,
}

impl<'a, T: Workload<'a>> PodIndex<'a, T> {
    pub fn new(deployments: impl IntoIterator<Item = T>) -> Self {
        let deployments: Vec<_> = deployments.into_iter().collect();
        let mut by_label: HashMap<_, Vec<_>> = HashMap::new();
        for &deployment in &deployments {
            for pair in deployment.pod().labels().iter() {
                by_label.entry(pair).or_default().push(deployment);
            }
        }
        PodIndex {
            deployments,
            by_label,
        }
    }

    /// The Deployments whose pod-template labels contain every pair of a Service's selector. An
    /// empty selector matches no Deployment.
    pub fn selected(&self, selector: Labels<'a>) -> Vec<T> {
        let holders_of = |pair| self.by_label.get(&pair).map_or(&[][..], Vec::as_slice);
        let holders = selector.iter().map(holders_of);
        let fewest = holders.min_by_key(|holders| holders.len());
        let mut selected = fewest.unwrap_or_default().to_vec();
        selected.retain(|it| unmatched(selector, it.pod().labels()).next().is_none());
        selected
    }

    /// The Deployment whose pod labels come closest to matching `selector`, to suggest in a fix.
    pub fn nearest(&self, selector: Labels<'a>) -> Option<T> {
        let deployments = self.deployments.iter().copied();
        deployments.min_by_key(|deployment| distance(selector, deployment.pod().labels()))
    }
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    pairs: usize,
    edits: usize,
}

fn distance<'a>(selector: Labels<'a>, labels: Labels<'a>) -> Distance {
    let mut distance = Distance::default();
    for (key, value) in unmatched(selector, labels) {
        distance.pairs += 1;
        distance.edits += strsim::levenshtein(truncated(value), truncated(labels.at(key)));
    }
    distance
}

/// Truncates a label value to the longest valid length, as edit distance is slow on long strings.
fn truncated(value: Text<'_>) -> &str {
    let text = value.or_empty();
    &text[..text.floor_char_boundary(LABEL_LIMIT)]
}
