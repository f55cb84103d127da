//! Turns Kubernetes manifests into an Operator Lifecycle Manager bundle.
//!
//! [`generate()`] and [`validate()`] work in memory, and give the same files and findings as the command.
//!
//! ```
//! let manifests = "
//! apiVersion: apps/v1
//! kind: Deployment
//! metadata: {name: widget}
//! spec:
//!   selector: {matchLabels: {app: widget}}
//!   template:
//!     metadata: {labels: {app: widget}}
//!     spec: {containers: [{name: manager, image: 'example.com/widget:1.2.3'}]}
//! ";
//! let bundle = bundlesmith::generate(manifests, &bundlesmith::Options::new("widget-operator", "1.2.3"))?;
//! assert!(bundle.files.contains_key("manifests/widget-operator.clusterserviceversion.yaml"));
//! bundlesmith::validate(bundle.files)?;
//! # Ok::<(), bundlesmith::Failure>(())
//! ```

mod api;
mod bundle;
mod catalog;
mod check;
#[doc(hidden)]
pub mod cli;
mod config;
mod csv;
mod diff;
mod disk;
mod finding;
mod generate;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;
mod kustomize;
mod loss;
mod manifest;
mod markers;
mod oci;
mod olm;
mod parallel;
mod project;
mod publish;
mod render;
mod resolve;
mod text;
mod validate;
mod wiring;

pub use api::{Failure, Finding, Generated, Options, Place, generate, validate};
pub use finding::Severity;
