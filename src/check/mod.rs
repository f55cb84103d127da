//! The rules for a bundle. Each is a small function, and all are listed here.

pub mod catalog;
pub mod kube;
pub mod olm;
pub mod optional;
pub mod run;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use crate::finding::Finding;
use crate::model::olm::Generation;
use crate::model::olm::bundle::Bundle;
use crate::oci::image::Platform;
use crate::text::source::Pos;

use kube::{crds, deployments, objects, structural};
use olm::{csv, examples, metadata, schema, services, size, webhooks};
pub use optional::removed_apis::KubeVersion;
use optional::{listing, multiarch, olm_v1, openshift, practices, removed_apis};

type Rule = fn(&Bundle, &mut Vec<Finding>);
type OptionalRule = fn(&Bundle, &Values, &mut Vec<Finding>);

/// operator-sdk's default checks, and what OLM v0 and the API server would refuse.
const DEFAULT: &[Rule] = &[
    metadata::annotations,
    metadata::dependencies,
    objects::kinds,
    objects::names,
    objects::labels,
    objects::duplicates,
    objects::accounts,
    objects::private_keys,
    size::limit,
    schema::csv_fields,
    csv::identity,
    csv::annotations,
    csv::versions,
    csv::install_modes,
    csv::related_images,
    csv::owned_crds,
    csv::unowned_crds,
    csv::permissions,
    examples::provided,
    deployments::names,
    deployments::selectors,
    deployments::containers,
    deployments::certificate_mounts,
    crds::names,
    crds::versions,
    crds::conversion,
    structural::schemas,
    webhooks::deployments,
    webhooks::names,
    webhooks::duplicates,
    webhooks::duplicates_across_types,
    webhooks::fields,
    webhooks::wide_rules,
    webhooks::olm_v0_rules,
    webhooks::conversion_install_mode,
    webhooks::conversion_crds,
    services::ports,
    services::selectors,
    services::names,
];

/// What OLM v1 asks beyond that.
const OLM_V1: &[Rule] = &[
    olm_v1::webhook_rules,
    olm_v1::conversions,
    olm_v1::api_services,
    olm_v1::limits,
];

/// The default rules after which either OLM creates nothing at all.
const BEFORE_RENDERING: &[Rule] = &[
    objects::kinds,
    objects::duplicates,
    csv::owned_crds,
    deployments::names,
    webhooks::deployments,
    webhooks::duplicates,
    webhooks::wide_rules,
    webhooks::conversion_install_mode,
    webhooks::conversion_crds,
    services::ports,
];

/// A set of rules that `--select-optional` turns on.
pub struct Validator {
    pub name: &'static str,
    pub suite: Option<&'static str>,
    pub about: &'static str,
    rules: &'static [OptionalRule],
}

/// The one validator that needs the network.
pub const MULTIARCH: &str = "multiarch";

const SUITE: Option<&str> = Some("operatorframework");

pub const OPTIONAL: &[Validator] = &[
    Validator {
        name: "operatorhubv2",
        suite: SUITE,
        about: "What OperatorHub.io needs to list an operator",
        rules: &[
            listing::contacts,
            listing::icon,
            listing::version,
            removed_apis::check,
        ],
    },
    Validator {
        name: "capabilities",
        suite: SUITE,
        about: "The capability level",
        rules: &[listing::capabilities],
    },
    Validator {
        name: "categories",
        suite: SUITE,
        about: "The categories",
        rules: &[listing::categories],
    },
    Validator {
        name: "alpha-deprecated-apis",
        suite: SUITE,
        about: "APIs that Kubernetes has removed (value: k8s-version)",
        rules: &[removed_apis::check],
    },
    Validator {
        name: "good-practices",
        suite: SUITE,
        about: "Resource requests, descriptions, names and rights over CRDs",
        rules: &[
            practices::requests,
            practices::descriptions,
            practices::names,
            practices::crd_rights,
        ],
    },
    Validator {
        name: "operatorhub",
        suite: None,
        about: "operatorhubv2, capabilities and categories together",
        rules: &[
            listing::contacts,
            listing::icon,
            listing::version,
            listing::capabilities,
            listing::categories,
            removed_apis::check,
        ],
    },
    Validator {
        name: "community",
        suite: None,
        about: "Keeps bundles with removed APIs off OpenShift 4.9 and later (value: index-path)",
        rules: &[openshift::max_version, openshift::label],
    },
    Validator {
        name: MULTIARCH,
        suite: None,
        about: "The images' platforms, from their registries, against the CSV's labels",
        rules: &[multiarch::check],
    },
    Validator {
        name: "olm-v1",
        suite: None,
        about: "The install rules of OLM v1",
        rules: &[|bundle, _, out| OLM_V1.iter().for_each(|rule| rule(bundle, out))],
    },
    Validator {
        name: "private-cluster",
        suite: None,
        about: "Pod ports that a private cluster's firewall keeps the control plane from",
        rules: &[services::firewall],
    },
];

/// What optional rules know beyond the bundle.
#[derive(Debug, Default)]
pub struct Values {
    pub kube_version: Option<KubeVersion>,
    /// The Dockerfile that `index-path` names.
    pub dockerfile: Option<(Pos, String)>,
    /// The platforms of each image that could be looked up.
    pub platforms: HashMap<String, BTreeSet<Platform>>,
    /// In place of OperatorHub's.
    pub categories: Option<Vec<String>>,
}

pub fn default(bundle: &Bundle) -> Vec<Finding> {
    run(DEFAULT, bundle)
}

/// What `generate` runs: it cannot know which OLM the bundle is for.
pub fn for_any_olm(bundle: &Bundle) -> Vec<Finding> {
    run(&[DEFAULT, OLM_V1].concat(), bundle)
}

pub fn before_rendering(bundle: &Bundle, olm: Generation) -> Vec<Finding> {
    let own: &[Rule] = match olm {
        Generation::V0 => &[webhooks::duplicates_across_types, webhooks::olm_v0_rules],
        Generation::V1 => &[
            olm_v1::webhook_rules,
            olm_v1::conversions,
            olm_v1::api_services,
        ],
    };
    run(&[BEFORE_RENDERING, own].concat(), bundle)
}

fn run(rules: &[Rule], bundle: &Bundle) -> Vec<Finding> {
    let mut findings = Vec::new();
    rules.iter().for_each(|rule| rule(bundle, &mut findings));
    findings
}

impl Validator {
    pub fn run(&self, bundle: &Bundle, values: &Values) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.rules
            .iter()
            .for_each(|rule| rule(bundle, values, &mut findings));
        findings
    }
}

/// The items whose key an earlier item has.
pub fn repeats<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = T> {
    let mut seen = HashSet::new();
    items
        .into_iter()
        .filter(move |item| !seen.insert(key(item)))
}
