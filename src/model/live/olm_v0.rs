//! The objects through which OLM v0 is asked for an install, and in which it reports on one.

use std::collections::BTreeSet;

use super::resource::{CATALOG_SOURCE, OPERATOR_GROUP, SUBSCRIPTION};
use super::workload::Job;
use super::{Live, live_objects};
use crate::model::kube::crd::Crd;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::{Any, Flag, List, Text, views};
use crate::text::yaml::{Node, map};

/// The label with the name of the CSV that OLM made an object for.
pub const OWNER: &str = "olm.owner";
const OWNER_NAMESPACE: &str = "olm.owner.namespace";
/// The label with the name of the CatalogSource that a pod serves.
pub const SERVED_CATALOG: &str = "olm.catalogSource";
/// Selects the CSVs that are installed, and not their copies in each watched namespace.
pub const NOT_COPIED: &str = "!olm.copiedFrom";

views! {
    CatalogSource {
        status: Any = "status";
        connection: Text = "status"."connectionState"."lastObservedState";
        message: Text = "status"."message";
    }

    OperatorGroup {
        listed_targets: List<Text> = "spec"."targetNamespaces";
        selector: Any = "spec"."selector";
        selected_targets: List<Text> = "status"."namespaces";
    }

    Subscription {
        package: Text = "spec"."name";
        catalog: Text = "spec"."source";
        catalog_namespace: Text = "spec"."sourceNamespace";
        /// The CSV that OLM is installing or has installed.
        current: Text = "status"."currentCSV";
        plan: Text = "status"."installPlanRef"."name";
    }

    InstallPlan {
        releases: List<Text> = "spec"."clusterServiceVersionNames";
        approved: Flag = "spec"."approved";
        phase: Text = "status"."phase";
        message: Text = "status"."message";
        steps: List<Step> = "status"."plan";
    }

    /// One object that an InstallPlan creates.
    Step {
        status: Text = "status";
        catalog: Text = "resource"."sourceName";
        group: Text = "resource"."group";
        version: Text = "resource"."version";
        kind: Text = "resource"."kind";
        name: Text = "resource"."name";
    }

    LiveCsv {
        replaces: Text = "spec"."replaces";
        owned_crds: List<CrdEntry> = "spec"."customresourcedefinitions"."owned";
        webhooks: List<WebhookDefinition> = "spec"."webhookdefinitions";
        required_crds: List<CrdEntry> = "spec"."customresourcedefinitions"."required";
        phase: Text = "status"."phase";
        reason: Text = "status"."reason";
        message: Text = "status"."message";
        changed_at: Text = "status"."lastTransitionTime";
        requirements: List<Requirement> = "status"."requirementStatus";
        history: List<Transition> = "status"."conditions";
    }

    Requirement {
        kind: Text = "kind";
        name: Text = "name";
        status: Text = "status";
        message: Text = "message";
        parts: List<Requirement> = "dependents";
    }

    /// A phase that a CSV has been in.
    Transition {
        phase: Text = "phase";
        reason: Text = "reason";
        message: Text = "message";
    }

    Properties {
        items: List<Property> = "properties";
    }
}

live_objects!(
    CatalogSource,
    OperatorGroup,
    Subscription,
    InstallPlan,
    LiveCsv
);

impl OperatorGroup<'_> {
    /// The namespaces that the group's operators watch. Empty means all.
    pub fn targets(self) -> Vec<String> {
        let is_selected = self.listed_targets().is_empty() && !self.selector().is_empty();
        let names = if is_selected {
            self.selected_targets()
        } else {
            self.listed_targets()
        };
        names
            .strs()
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect()
    }
}

impl Step<'_> {
    pub fn api_version(self) -> String {
        match self.group().non_empty() {
            Some(group) => format!("{group}/{}", self.version()),
            None => self.version().to_string(),
        }
    }

    pub fn is_done(self) -> bool {
        matches!(
            self.status().or_empty(),
            "Created" | "Present" | "NotCreated"
        )
    }
}

impl<'a> LiveCsv<'a> {
    /// Whether this is a release of `package`. A CSV that no catalog supplied shows it only by
    /// name.
    pub fn is_of(self, package: &str) -> bool {
        let annotation = self.live().annotation("operatorframework.io/properties");
        let properties = annotation
            .and_then(|json| Node::from_json(json).ok())
            .unwrap_or_default();
        let mut properties = Properties::of(&properties).items().iter();
        match properties.find(|it| it.has_type(PropertyType::Package)) {
            Some(identity) => identity.package() == package,
            None => {
                let rest = self.live().name().strip_prefix(package);
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            }
        }
    }

    /// The names of the CRDs that the CSV owns. It lists a CRD once for each version.
    pub fn crd_names(self) -> BTreeSet<&'a str> {
        self.owned_crds()
            .iter()
            .filter_map(|it| it.name().non_empty())
            .collect()
    }

    /// Whether the CSV has a conversion webhook for `crd`, which OLM has yet to write into the CRD.
    pub fn awaits_conversion_in(self, crd: Crd) -> bool {
        let mut converters = self.webhooks().iter().filter(|it| it.is_conversion());
        let is_wired = crd
            .conversion_webhook()
            .is_some_and(|it| !it.client.ca_bundle().is_empty());
        !is_wired && converters.any(|it| it.converted_crds().contains(crd.name()))
    }

    /// Whether the CSV owns or requires this CRD.
    pub fn uses_crd(self, name: &str) -> bool {
        let mut entries = self.owned_crds().iter().chain(self.required_crds());
        entries.any(|it| it.name() == name)
    }

    /// The namespaces that the operator watches. Empty means all.
    pub fn targets(self) -> Vec<&'a str> {
        let targets = self
            .live()
            .annotation("olm.targetNamespaces")
            .unwrap_or_default();
        targets.split(',').filter(|name| !name.is_empty()).collect()
    }
}

impl<'a> Job<'a> {
    /// The image of the bundle, if this is one of OLM's jobs that unpack a bundle.
    pub fn unpacked_image(self) -> Option<&'a str> {
        let mut containers = self.template().init_containers().iter();
        let puller = containers.find(|it| it.name() == "pull")?;
        let is_olms = self
            .template()
            .containers()
            .iter()
            .any(|it| it.name() == "extract");
        puller.image().get().filter(|_| is_olms)
    }
}

/// Selects what OLM made for a CSV or an OperatorGroup, in any namespace or in none.
pub fn owned_by(name: &str, namespace: &str) -> String {
    format!("{OWNER}={name},{OWNER_NAMESPACE}={namespace}")
}

/// Whether `role` is one of those with which OLM gives a namespace's users access to a CRD.
pub fn is_role_for_crd(role: Live, crd: Live) -> bool {
    let mut labels = role.meta().labels().keys();
    role.is_owned_by(crd) && labels.any(|key| key.starts_with("olm.opgroup.permissions/"))
}

pub fn catalog_source(name: &str, namespace: &str, image: &str, pull_secrets: &[String]) -> Node {
    let mut spec = map! {
        "sourceType": "grpc",
        "image": image,
        // Without this, a namespace that enforces the restricted Pod Security Standard refuses the
        // pod.
        "grpcPodConfig": map! { "securityContextConfig": "restricted" },
    };
    spec.set_or_remove("secrets", pull_secrets.to_vec());
    CATALOG_SOURCE
        .object(name, Some(namespace))
        .with("spec", spec)
}

pub fn operator_group(name: &str, namespace: &str, targets: &[String]) -> Node {
    let mut spec = map! {};
    spec.set_or_remove("targetNamespaces", targets.to_vec());
    OPERATOR_GROUP
        .object(name, Some(namespace))
        .with("spec", spec)
}

pub fn subscription(
    name: &str,
    namespace: &str,
    package: &str,
    channel: &str,
    catalog: &str,
) -> Node {
    let spec = map! {
        "name": package,
        "channel": channel,
        "source": catalog,
        "sourceNamespace": namespace,
        // `Manual` would hold back the upgrades of every other operator in the namespace too.
        "installPlanApproval": "Automatic",
    };
    SUBSCRIPTION
        .object(name, Some(namespace))
        .with("spec", spec)
}

/// A merge patch after which a catalog's Service leads to its pod before that is ready.
pub fn unready_pods_published() -> Node {
    map! { "spec": map! { "publishNotReadyAddresses": true } }
}

/// A merge patch that approves an InstallPlan.
pub fn approval() -> Node {
    map! { "spec": map! { "approved": true } }
}

/// A merge patch for a Subscription's status, after which OLM upgrades from `release` again.
pub fn status_at(release: &str) -> Node {
    let mut status = map! {
        "currentCSV": release,
        "installedCSV": release,
        "state": "AtLatestKnown",
    };
    for key in ["installPlanRef", "installplan", "conditions"] {
        status.set(key, Node::default());
    }
    map! { "status": status }
}

/// A merge patch for a CSV's status, after which OLM installs that CSV's objects again.
pub fn reinstall_status() -> Node {
    let status = map! {
        "phase": "Pending",
        "reason": "NeedsReinstall",
        "message": "the release that was to replace this one has failed",
    };
    map! { "status": status }
}
