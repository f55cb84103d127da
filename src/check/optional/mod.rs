//! What `--select-optional` turns on.

pub mod external;
pub mod listing;
pub mod multiarch;
pub mod olm_v1;
pub mod openshift;
pub mod practices;
pub mod removed_apis;
pub mod select;
