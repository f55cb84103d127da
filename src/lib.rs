//! Turns Kubernetes manifests into an Operator Lifecycle Manager bundle.
//!
//! [`generate()`] and [`validate()`] work in memory, and give the same results as the CLI.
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
mod check;
#[doc(hidden)]
pub mod cli;
mod cluster;
mod disk;
mod finding;
mod generate;
mod init;
mod inspect;
mod install;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;
mod model;
mod oci;
mod parallel;
mod project;
mod release;
mod store;
mod text;

pub use api::{Failure, Finding, Generated, Options, Place, generate, validate};
pub use finding::Severity;
