//! What a Helm chart says about itself.

pub mod chart;
pub mod kube_range;
