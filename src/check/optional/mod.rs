//! The validators that `--select-optional` turns on, and the rules of each.

mod disconnected;
pub mod external;
mod finalizers;
mod firewall;
mod multiarch;
pub mod olm_v1;
mod openshift;
mod practices;
mod removed_apis;
mod rollouts;
mod scc;
pub mod select;
mod selectors;
mod service_ca;
mod values;

pub use practices::undescribed_crds;
pub use removed_apis::first_api_removed_in_1_22;
pub use values::Values;

use super::operatorhub::{self, Context, listing, placeholders};
use crate::finding::Finding;
use crate::model::olm::bundle::Bundle;
use crate::model::operatorhub::hub::Hub;
use crate::text::source::Sources;

type OptionalRule = fn(&Bundle, &Values, &mut Vec<Finding>);

/// A named set of optional rules, which `--select-optional` can select.
pub struct Validator {
    pub name: &'static str,
    pub suite: Option<&'static str>,
    pub about: &'static str,
    rules: Rules,
}

/// A validator's rules, grouped by the input that they need besides the parsed bundle.
enum Rules {
    Plain(&'static [OptionalRule]),
    /// A rule that needs the platforms of the bundle's images, fetched from their registries.
    WithPlatforms(OptionalRule),
    /// The checks of a hub that need no checkout.
    OfHub(Hub),
}

pub const SUITE: Option<&str> = Some("operatorframework");

pub const OPERATOR_HUB: Validator = Validator {
    name: "operatorhub",
    suite: None,
    about: "operatorhubv2, capabilities and categories together",
    rules: Rules::Plain(&[
        listing::check_contacts,
        listing::check_icon,
        listing::check_version,
        placeholders::check_listing,
        placeholders::check_images,
        listing::check_capabilities,
        listing::check_categories,
        removed_apis::check_removed_apis,
    ]),
};

pub const OPTIONAL: &[Validator] = &[
    Validator {
        name: "operatorhubv2",
        suite: SUITE,
        about: "What OperatorHub.io needs to list an operator",
        rules: Rules::Plain(&[
            listing::check_contacts,
            listing::check_icon,
            listing::check_version,
            placeholders::check_listing,
            placeholders::check_images,
            removed_apis::check_removed_apis,
        ]),
    },
    Validator {
        name: "capabilities",
        suite: SUITE,
        about: "The capability level",
        rules: Rules::Plain(&[listing::check_capabilities]),
    },
    Validator {
        name: "categories",
        suite: SUITE,
        about: "The categories",
        rules: Rules::Plain(&[listing::check_categories]),
    },
    Validator {
        name: "alpha-deprecated-apis",
        suite: SUITE,
        about: "APIs that Kubernetes has removed (value: k8s-version)",
        rules: Rules::Plain(&[removed_apis::check_removed_apis]),
    },
    Validator {
        name: "good-practices",
        suite: SUITE,
        about: "Resource requests, descriptions, names, minKubeVersion, rights over CRDs, rollouts and selectors",
        rules: Rules::Plain(&[
            practices::check_requests,
            practices::check_descriptions,
            practices::check_csv_name,
            practices::check_channel_names,
            practices::check_crd_rights,
            practices::check_min_kube_version,
            rollouts::check_can_finish,
            selectors::check_are_own,
        ]),
    },
    OPERATOR_HUB,
    Validator {
        name: "community",
        suite: None,
        about: "Keeps bundles with removed APIs off OpenShift 4.9 and later (value: index-path)",
        rules: Rules::Plain(&[openshift::check_max_version, openshift::check_label]),
    },
    Validator {
        name: "community-pipeline",
        suite: None,
        about: "What OpenShift's community hub asks of a pull request, as far as the bundle shows",
        rules: Rules::OfHub(Hub::Community),
    },
    Validator {
        name: "operatorhub-io",
        suite: None,
        about: "What OperatorHub.io asks of a pull request, as far as the bundle shows",
        rules: Rules::OfHub(Hub::OperatorHubIo),
    },
    Validator {
        name: "certified",
        suite: None,
        about: "What Red Hat's certified hub asks of a pull request, as far as the bundle shows",
        rules: Rules::OfHub(Hub::Certified),
    },
    Validator {
        name: "multiarch",
        suite: None,
        about: "The images' platforms, from their registries, against the CSV's labels",
        rules: Rules::WithPlatforms(multiarch::check_platforms),
    },
    Validator {
        name: "olm-v1",
        suite: None,
        about: "The install rules of OLM v1",
        rules: Rules::Plain(&[olm_v1::check_all]),
    },
    Validator {
        name: "openshift",
        suite: None,
        about: "Pods and owner references that OpenShift refuses, and clashes with its service CA",
        rules: Rules::Plain(&[
            scc::check_pods,
            finalizers::check_rights,
            service_ca::check_conflicts,
        ]),
    },
    Validator {
        name: "disconnected",
        suite: None,
        about: "Images that a cluster with no internet cannot get from a mirror",
        rules: Rules::Plain(&[disconnected::check_images]),
    },
    Validator {
        name: "private-cluster",
        suite: None,
        about: "Pod ports that a private cluster's firewall keeps the control plane from",
        rules: Rules::Plain(&[firewall::check_ports]),
    },
];

impl Validator {
    pub fn run(&self, bundle: &Bundle, values: &Values, sources: &mut Sources) -> Vec<Finding> {
        let rules = match &self.rules {
            Rules::Plain(rules) => rules,
            Rules::WithPlatforms(rule) => std::slice::from_ref(rule),
            Rules::OfHub(hub) => {
                let context = Context {
                    hub: *hub,
                    categories: values.categories.clone(),
                    ..Context::default()
                };
                return operatorhub::bundle::check(bundle, &context, sources);
            }
        };
        let mut findings = Vec::new();
        for rule in rules {
            rule(bundle, values, &mut findings);
        }
        findings
    }

    /// Whether a selector such as `name!=multiarch` passes this validator over. A bundle is made for
    /// one hub, so it would only fail the checks of the others.
    fn must_be_named(&self) -> bool {
        matches!(self.rules, Rules::OfHub(hub) if hub != Hub::default())
    }

    /// Whether the validator needs the images' platforms, which takes network access to registries.
    pub fn needs_platforms(&self) -> bool {
        matches!(self.rules, Rules::WithPlatforms(_))
    }
}
