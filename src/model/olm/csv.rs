//! The ClusterServiceVersion (CSV): the manifest that describes a release and how OLM installs it.

use std::collections::HashSet;

use semver::Version;

use super::apis::{ApiServiceEntry, CrdEntry, NativeApi};
use super::listing::{Icon, Link, Maintainer};
use super::strategy::{DeploymentEntry, InstallMode, Permission, RelatedImage};
use super::webhook::WebhookDefinition;
use crate::model::kube::rbac::PolicyRule;
use crate::model::kube::workload::container::Container;
use crate::model::view::{Any, List, Text, objects};
use crate::text::source::Pos;

/// The version that Go's zero value gives a CSV that has no `spec.version`.
pub const NO_VERSION: Version = Version::new(0, 0, 0);

objects! {
    Csv[Csv] in "olm.ClusterServiceVersion" {
        spec: Any = "spec";
        status: Any = "status";
        version_text: Text = "spec"."version";
        release: Text = "spec"."release";
        replaces: Text = "spec"."replaces";
        skips: List<Text> = "spec"."skips";
        min_kube_version: Text = "spec"."minKubeVersion";
        install_modes: List<InstallMode> = "spec"."installModes";
        strategy: Text = "spec"."install"."strategy";
        deployments: List<DeploymentEntry> = "spec"."install"."spec"."deployments";
        permissions: List<Permission> = "spec"."install"."spec"."permissions";
        cluster_permissions: List<Permission> = "spec"."install"."spec"."clusterPermissions";
        webhooks: List<WebhookDefinition> = "spec"."webhookdefinitions";
        owned_crds: List<CrdEntry> = "spec"."customresourcedefinitions"."owned";
        required_crds: List<CrdEntry> = "spec"."customresourcedefinitions"."required";
        api_services: List<ApiServiceEntry> = "spec"."apiservicedefinitions"."owned";
        required_api_services: List<ApiServiceEntry> = "spec"."apiservicedefinitions"."required";
        native_apis: List<NativeApi> = "spec"."nativeAPIs";
        related_images: List<RelatedImage> = "spec"."relatedImages";
        display_name: Text = "spec"."displayName";
        description: Text = "spec"."description";
        icons: List<Icon> = "spec"."icon";
        keywords: List<Text> = "spec"."keywords";
        links: List<Link> = "spec"."links";
        maintainers: List<Maintainer> = "spec"."maintainers";
        provider: Link = "spec"."provider";
    }
}

/// The container that runs the operator itself, with its Deployment.
#[derive(Clone, Copy, Debug)]
pub struct Manager<'a> {
    pub deployment: DeploymentEntry<'a>,
    pub container: Container<'a>,
}

impl<'a> Csv<'a> {
    pub fn annotation(self, key: &str) -> Text<'a> {
        self.meta().annotations().at(key)
    }

    /// The annotation with the sample custom resources: `alm-examples`, or else `olm.examples`.
    pub fn examples(self) -> Text<'a> {
        let usual = self.annotation("alm-examples");
        usual.if_set().unwrap_or(self.annotation("olm.examples"))
    }

    /// The names of the CRDs that the CSV marks as internal, which consoles hide from users.
    pub fn internal_objects(self) -> HashSet<String> {
        let annotation = self.annotation("operators.operatorframework.io/internal-objects");
        serde_json::from_str(annotation.or_empty()).unwrap_or_default()
    }

    pub fn skip_range(self) -> Text<'a> {
        self.annotation("olm.skipRange")
    }

    /// The `olm.properties` annotation, which holds a JSON list of bundle properties.
    pub fn properties(self) -> Text<'a> {
        self.annotation("olm.properties")
    }

    /// The annotation that tells OperatorHub.io the last Kubernetes on which a release works.
    pub fn max_kube_version(self) -> Text<'a> {
        self.annotation("operatorhub.io/ui-metadata-max-k8s-version")
    }

    pub fn container_image(self) -> Text<'a> {
        self.annotation("containerImage")
    }

    /// The annotation, if any, by which the CSV claims to support disconnected (offline) clusters.
    pub fn disconnected_claim(self) -> Option<Text<'a>> {
        let flag = self.claim("disconnected");
        if flag.is_set() {
            return flag.or_empty().eq_ignore_ascii_case("true").then_some(flag);
        }
        let features = self.annotation("operators.openshift.io/infrastructure-features");
        let listed = features.or_empty().to_lowercase();
        listed.contains("disconnected").then_some(features)
    }

    /// The `description` annotation: the short summary that a console shows in its operator list.
    pub fn summary(self) -> Text<'a> {
        self.annotation("description")
    }

    pub fn repository(self) -> Text<'a> {
        self.annotation("repository")
    }

    pub fn capabilities(self) -> Text<'a> {
        self.annotation("capabilities")
    }

    pub fn categories(self) -> Text<'a> {
        self.annotation("categories")
    }

    /// The parsed `spec.version`. `None` if it is invalid, or was absent and defaulted to `0.0.0`.
    pub fn version(self) -> Option<Version> {
        let text = self.version_text();
        if text.node().pos == Pos::NONE && text == "0.0.0" {
            return None;
        }
        text.get()?.parse().ok()
    }

    /// The name that opm requires of a CSV with `spec.release`: `<package>-v<version>-<release>`.
    pub fn rebuild_name(self, package: &str) -> Option<String> {
        let release = self.release().non_empty()?;
        Some(format!("{package}-v{}-{release}", self.version_text()))
    }

    pub fn supported_modes(self) -> Vec<&'a str> {
        let modes = self.install_modes().iter();
        let supported = modes.filter(|mode| mode.supported().is_true());
        supported.map(|mode| mode.name().or_empty()).collect()
    }

    pub fn all_permissions(self) -> impl Iterator<Item = Permission<'a>> + Clone {
        self.permissions().iter().chain(self.cluster_permissions())
    }

    pub fn all_rules(self) -> impl Iterator<Item = PolicyRule<'a>> + Clone {
        self.all_permissions().flat_map(Permission::rules)
    }

    /// Finds the operator's container among all the CSV's pods: the one named `manager`, or else a
    /// pod's default container, or else the first that is not named `kube-rbac-proxy`.
    pub fn manager(self) -> Option<Manager<'a>> {
        let mut all = Vec::new();
        for deployment in self.deployments() {
            for container in deployment.pod().containers() {
                all.push(Manager {
                    deployment,
                    container,
                });
            }
        }
        let is_default = |it: &&Manager| {
            let annotations = it.deployment.pod().meta().annotations();
            it.container.name() == annotations.at("kubectl.kubernetes.io/default-container")
        };
        let named = all.iter().find(|it| it.container.name() == "manager");
        let default = all.iter().find(is_default);
        let first = all.iter().find(|it| !it.container.is_rbac_proxy());
        named.or(default).or(first).copied()
    }
}
