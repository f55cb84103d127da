//! The metadata of a Helm chart, from its `Chart.yaml`.

pub mod chart;
pub mod kube_range;
