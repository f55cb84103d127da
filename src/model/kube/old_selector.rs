//! Matches selectors against labels.

use std::borrow::Borrow;
use std::collections::HashMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::pod;
use crate::text::yaml::Node;

/// Deployments, or their entries in a CSV, by the labels of their pod templates.
pub struct PodIndex<'a, T> {
    pub deployments: Vec<&'a T>,
    by_label: HashMap<(&'a str, &'a str), Vec<&'a T>>,
}

impl<'a, T: Borrow<Node>> PodIndex<'a, T> {
    pub fn new(deployments: impl Iterator<Item = &'a T>) -> Self {
        let mut index = PodIndex {
            deployments: deployments.collect(),
            by_label: HashMap::new(),
        };
        for &deployment in &index.deployments {
            for (key, value) in pod::labels(deployment.borrow()).entries() {
                index
                    .by_label
                    .entry((key, value.str()))
                    .or_default()
                    .push(deployment);
            }
        }
        index
    }

    /// The Deployments whose pod-template labels contain every pair of a Service's selector. An empty one selects none.
    pub fn selected(&self, selector: &'a Node) -> Vec<&'a T> {
        let holders = selector.entries().map(|(key, value)| {
            self.by_label
                .get(&(key, value.str()))
                .map_or(&[][..], Vec::as_slice)
        });
        let fewest = holders
            .min_by_key(|holders| holders.len())
            .unwrap_or_default();
        fewest
            .iter()
            .copied()
            .filter(|&deployment| {
                unmatched(selector, pod::labels(deployment.borrow()))
                    .next()
                    .is_none()
            })
            .collect()
    }

    /// The Deployment that a selector was most likely meant for.
    pub fn nearest(&self, selector: &Node) -> Option<&'a T> {
        self.deployments.iter().copied().min_by_key(|&deployment| {
            let labels = pod::labels(deployment.borrow());
            let distances = unmatched(selector, labels)
                .map(|(key, value)| strsim::levenshtein(short(value), short(&labels[key])));
            distances.fold((0, 0), |(pairs, edits), distance| {
                (pairs + 1, edits + distance)
            })
        })
    }
}

/// A valid label value is never longer, and comparing long ones is slow.
fn short(value: &Node) -> &str {
    value.str().get(..63).unwrap_or(if value.str().len() < 63 {
        value.str()
    } else {
        ""
    })
}

/// The pairs of a selector that the labels lack.
pub fn unmatched<'a>(
    selector: &'a Node,
    labels: &'a Node,
) -> impl Iterator<Item = (&'a str, &'a Node)> {
    selector
        .entries()
        .filter(|(key, value)| labels[key] != **value)
}

/// Whether labels satisfy a selector that may have expressions.
pub fn satisfies(selector: &LabelSelector, labels: &Node) -> bool {
    selector
        .match_labels
        .iter()
        .flatten()
        .all(|(key, value)| labels[key].as_str() == Some(value))
        && selector.match_expressions.iter().flatten().all(|term| {
            let value = labels[&term.key].as_str();
            let listed = term
                .values
                .iter()
                .flatten()
                .any(|allowed| Some(allowed.as_str()) == value);
            match term.operator.as_str() {
                "In" => listed,
                "NotIn" => !listed,
                "Exists" => value.is_some(),
                "DoesNotExist" => value.is_none(),
                _ => false,
            }
        })
}
