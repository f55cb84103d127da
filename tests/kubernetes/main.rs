//! Checks what bundlesmith knows about Kubernetes against k8s-openapi, and the versions in the docs
//! against the code. `docs/maintaining.md` says what to do when one of these tests fails.

mod field_table;
mod fields;
mod kinds;
mod openapi;
mod versions;

/// The library keeps these modules private, so they are compiled again here.
#[allow(dead_code)]
#[path = "../../src/model"]
mod model {
    pub mod known_versions;
    pub mod kube {
        pub mod kind;
        pub mod version;
    }
    pub mod olm {
        pub mod openshift;
    }
}
