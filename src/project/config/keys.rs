//! The keys of `bundlesmith.yaml`. The doc comments become descriptions in the JSON Schema. A line
//! break in a comment would show in editors, so long descriptions use a `#[doc]` string.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::input::InputKeys;
use super::parameters::ParameterEntry;
use super::patches::PatchEntry;
use super::release::ReleaseKeys;
use super::{ObjectPattern, Submit};
use crate::finding::{Allowed, Denied};
use crate::text::yaml::Node;

#[doc = "Settings for bundlesmith. Flags override them. `{version}`, `{major}`, `{minor}` and \
         `{patch}` stand for the bundle's version and its parts, except in patches and `findings`."]
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map of settings"
)]
pub struct Config {
    /// The version of this file's format, which must be 1. It is not the operator's version.
    #[schemars(range(min = 1, max = 1))]
    pub(super) version: Option<u32>,
    /// The name of the OLM package. Overrides `projectName` in the PROJECT file.
    pub package: Option<String>,
    /// Where the manifests come from: one of `kustomize`, `helm` and `dir`.
    pub(super) input: InputKeys,
    /// The channels that the bundle is published in.
    pub channels: Vec<String>,
    /// The package's default channel.
    pub default_channel: Option<String>,
    /// The value of the label `com.redhat.openshift.versions`, such as `v4.14` or `v4.14-v4.18`.
    pub openshift_versions: Option<String>,
    /// Extra bundle labels, written to both annotations.yaml and the Dockerfile.
    pub labels: BTreeMap<String, String>,
    /// Extra labels that are written only to the Dockerfile.
    pub dockerfile_labels: BTreeMap<String, String>,
    /// The entries of metadata/dependencies.yaml, each with a `type` and a `value`.
    pub dependencies: Vec<serde_json::Value>,
    /// ServiceAccounts that no Deployment runs as, but whose RBAC rules should go into the CSV.
    pub extra_service_accounts: Vec<String>,
    /// Whether a webhook's `containerPort` in the CSV is the Service's port or the pod's port.
    pub webhook_ports: Option<WebhookPorts>,
    /// New values for environment variables that the Deployments' containers already declare.
    pub env: BTreeMap<String, String>,
    /// Changes to single flags, env vars and ConfigMap lines, which are found by name.
    pub parameters: Vec<ParameterEntry>,
    /// Volumes to remove, with their mounts, as `VOLUME` or `DEPLOYMENT/VOLUME`.
    pub remove_volumes: Vec<String>,
    /// Role bindings to make work in whichever namespace OLM installs into, as `Kind/name`.
    #[schemars(with = "Vec<String>")]
    pub portable_bindings: Vec<ObjectPattern>,
    /// Whether webhook servers are changed to use OLM's certificate instead of their own.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub adopt_certs: Option<bool>,
    #[doc = "The volumes that hold the webhook servers' certificates, as `VOLUME` or \
             `DEPLOYMENT/VOLUME`. Needed only if `adoptCerts` cannot detect them."]
    pub serving_volumes: Vec<String>,
    /// Images to replace, as `OLD: NEW`. An `OLD` without a tag matches every tag.
    pub images: BTreeMap<String, String>,
    /// Whether image tags are replaced with digests.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub use_image_digests: bool,
    /// A lock file that records each pinned image's digest. The path is relative to this file.
    pub image_lock: Option<PathBuf>,
    /// Tolerations and a node selector to add to the pods of every Deployment.
    pub scheduling: Scheduling,
    /// A Helm chart's folder, relative to this file. Its Chart.yaml fills empty CSV listing fields.
    pub chart: Option<PathBuf>,
    /// Values to set in the generated ClusterServiceVersion.
    pub csv: Csv,
    /// Input objects to leave out of the bundle, as `Kind/name` or `Kind/*`.
    #[schemars(with = "Vec<String>")]
    pub exclude: Vec<ObjectPattern>,
    /// Patches for input objects or for the generated CSV, written as in a kustomization.
    pub(super) patches: Vec<PatchEntry>,
    /// Whether files in manifests/ that are no longer generated are deleted.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub prune: bool,
    /// Files in manifests/ that were added by hand, and are neither reported nor pruned.
    pub keep: Vec<PathBuf>,
    /// Where `bundlesmith release` publishes.
    pub release: ReleaseKeys,
    /// How `bundle submit` adds a release to a hub's repository.
    pub submit: Submit,
    /// Overrides for the severity of findings, by finding code.
    pub(super) findings: Findings,
    /// The folder that the bundle is written to, relative to this file.
    pub output_dir: Option<PathBuf>,
    /// The path that the bundle's Dockerfile is written to, relative to this file.
    pub dockerfile: Option<PathBuf>,
    #[doc = "Named bundles to build. Each has its own `outputDir` and \
             `dockerfile`, and may override other top-level settings."]
    #[schemars(extend("additionalProperties" = {
        "$ref": "#",
        "propertyNames": {"not": {"enum": ["version", "variants"]}}
    }))]
    pub(super) variants: BTreeMap<String, Config>,
    #[serde(skip)]
    pub(super) tree: Node,
    #[serde(skip)]
    pub(super) folder: PathBuf,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map of CSV settings"
)]
pub struct Csv {
    /// The `containerImage` annotation: an image, or `auto` for the manager container's image.
    pub container_image: Option<String>,
    /// The `olm.skipRange` annotation, such as `>=1.0.0 <{version}`.
    pub skip_range: Option<String>,
    /// The release that this one replaces: a version, a CSV's name, or `auto` for the one before.
    pub replaces: Option<String>,
    /// The releases that this release skips, as versions or CSV names.
    pub skips: Vec<String>,
    /// The oldest Kubernetes version that the operator supports, such as `1.28.0`.
    pub min_kube_version: Option<String>,
    /// A Markdown file with the operator's description, relative to this file.
    pub description_file: Option<PathBuf>,
    /// An SVG, PNG, JPEG or GIF file with the operator's icon, relative to this file.
    pub icon_file: Option<PathBuf>,
    /// Extra annotations for the CSV.
    pub annotations: BTreeMap<String, String>,
    /// Extra labels for the CSV.
    pub labels: BTreeMap<String, String>,
    /// Images to add to `relatedImages`, besides the images in `RELATED_IMAGE_` env vars.
    pub related_images: Vec<RelatedImage>,
    /// Whether `relatedImages` keeps only the first entry for each image.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub unique_related_images: bool,
    /// Whether an owned CRD that has no description gets the one in the CRD's schema.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub describe_from_schemas: bool,
    /// The owned CRDs to list first in the CSV, in order, as `Kind` or `Kind/version`.
    pub owned_order: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with `name` and `image`")]
pub struct RelatedImage {
    pub name: String,
    pub image: String,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a map with `allow` and `deny`"
)]
pub struct Findings {
    /// Finding codes to downgrade to notes. `CODE:Kind/name` applies to one object only.
    #[schemars(with = "Vec<String>")]
    pub allow: Vec<Allowed>,
    /// Finding codes to treat as errors. The value `warnings` makes every warning an error.
    #[schemars(with = "Vec<String>")]
    pub deny: Vec<Denied>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map with `tolerations` and `nodeSelector`"
)]
pub struct Scheduling {
    /// Tolerations to add to the pod template of every Deployment.
    pub tolerations: Vec<Toleration>,
    /// Labels to add to the `nodeSelector` of every Deployment's pod template.
    pub node_selector: BTreeMap<String, String>,
}

/// A toleration, with the same fields as in a pod's spec.
// We define our own type, because k8s-openapi's `Toleration` silently ignores a misspelt key.
#[derive(Clone, Debug, Default, Deserialize, serde::Serialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a toleration"
)]
pub struct Toleration {
    pub(super) key: String,
    pub(super) operator: String,
    pub(super) value: String,
    pub(super) effect: String,
    pub(super) toleration_seconds: Option<i64>,
}

/// Which port is written as `containerPort` in the CSV's webhook definitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WebhookPorts {
    /// The Service port that the webhook calls, as operator-sdk writes
    #[default]
    Service,
    /// The port that the pod listens on
    Pod,
}
