//! What the API server refuses.

pub mod conform;
pub mod crds;
pub mod deployments;
pub mod objects;
pub mod structural;
