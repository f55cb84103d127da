//! The keys of `bundlesmith.yaml`. Their comments are what editors show from the JSON Schema.
//! A line break would show there too, so a long comment is a `#[doc]` string.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::patches::PatchEntry;
use super::{Exclusion, Submit};
use crate::finding::{Allowed, Denied};
use crate::text::yaml::Node;

#[doc = "Settings for bundlesmith. Flags win over them. In any text, `{version}`, `{major}`, \
         `{minor}` and `{patch}` stand for the bundle's version and its parts."]
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map of settings"
)]
pub struct Config {
    /// The format of this file.
    #[schemars(range(min = 1, max = 1))]
    pub(super) version: Option<u32>,
    /// The package's name, in place of `projectName` in PROJECT.
    pub package: Option<String>,
    /// The bundle's channels.
    pub channels: Vec<String>,
    /// The package's default channel.
    pub default_channel: Option<String>,
    /// The label `com.redhat.openshift.versions`, such as `v4.14` or `v4.14-v4.18`.
    pub openshift_versions: Option<String>,
    /// More labels, for annotations.yaml and the Dockerfile.
    pub labels: BTreeMap<String, String>,
    /// Labels for the Dockerfile alone.
    pub dockerfile_labels: BTreeMap<String, String>,
    /// The entries of metadata/dependencies.yaml, each with a `type` and a `value`.
    pub dependencies: Vec<serde_json::Value>,
    /// Accounts that no Deployment runs as, whose rules also belong in the CSV.
    pub extra_service_accounts: Vec<String>,
    /// Which port a webhook's `containerPort` names.
    pub webhook_ports: Option<WebhookPorts>,
    /// New values for environment variables that containers declare.
    pub env: BTreeMap<String, String>,
    /// Whether the webhooks' certificates are handed to OLM.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub adopt_certs: Option<bool>,
    #[doc = "The volumes that hold those certificates, as `VOLUME` or `DEPLOYMENT/VOLUME`, \
             where that is not clear."]
    pub serving_volumes: Vec<String>,
    /// Images to replace, as `OLD: NEW`. An `OLD` without a tag stands for every tag.
    pub images: BTreeMap<String, String>,
    /// Whether images are pinned to their digests.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub use_image_digests: bool,
    /// A file of digests that pinning reads and adds to, relative to this file.
    pub image_lock: Option<PathBuf>,
    /// Where the pods of all Deployments may run.
    pub scheduling: Scheduling,
    /// The folder of a Helm chart whose Chart.yaml fills the listing, relative to this file.
    pub chart: Option<PathBuf>,
    /// Fields of the ClusterServiceVersion.
    pub csv: Csv,
    /// Objects to leave out, as `Kind/name` or `Kind/*`.
    #[schemars(with = "Vec<String>")]
    pub exclude: Vec<Exclusion>,
    /// Changes to input objects, or to the generated CSV, as in a kustomization.
    pub(super) patches: Vec<PatchEntry>,
    /// Whether manifests that are no longer generated are removed.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub prune: bool,
    /// Files in manifests/ that were added by hand, and are neither reported nor pruned.
    pub keep: Vec<PathBuf>,
    /// How `bundle submit` puts a release into a community-operators repository.
    pub submit: Submit,
    /// Changes to the severity of findings.
    pub(super) findings: Findings,
    /// Where the bundle goes, relative to this file.
    pub output_dir: Option<PathBuf>,
    /// Where the bundle's Dockerfile goes, relative to this file.
    pub dockerfile: Option<PathBuf>,
    #[doc = "Bundles to build from one input, by name. Each has its own `outputDir` and \
             `dockerfile`, and any other keys, laid over the shared ones."]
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
    /// The `containerImage` annotation: an image, or `auto` for the manager's.
    pub container_image: Option<String>,
    /// The `olm.skipRange` annotation, such as `>=1.0.0 <{version}`.
    pub skip_range: Option<String>,
    /// The release that this one replaces: a version, or a CSV's name.
    pub replaces: Option<String>,
    /// Releases that this one skips: versions, or CSVs' names.
    pub skips: Vec<String>,
    /// The oldest Kubernetes that the operator supports, such as `1.28.0`.
    pub min_kube_version: Option<String>,
    /// A Markdown file with the description, relative to this file.
    pub description_file: Option<PathBuf>,
    /// An SVG, PNG, JPEG or GIF file with the icon, relative to this file.
    pub icon_file: Option<PathBuf>,
    /// More annotations.
    pub annotations: BTreeMap<String, String>,
    /// More labels.
    pub labels: BTreeMap<String, String>,
    /// Images to list beside those of `RELATED_IMAGE_` variables.
    pub related_images: Vec<RelatedImage>,
    /// Whether `relatedImages` keeps only the first entry for each image.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub unique_related_images: bool,
    /// Owned CRDs that come first, as `Kind` or `Kind/version`.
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
    /// Codes that become notes. `CODE:Kind/name` does so for one object.
    #[schemars(with = "Vec<String>")]
    pub allow: Vec<Allowed>,
    /// Codes that become errors, or `warnings` for all of those.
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
    /// Added to each Deployment's own.
    pub tolerations: Vec<Toleration>,
    /// Added to each Deployment's own.
    pub node_selector: BTreeMap<String, String>,
}

/// As in a pod's spec.
// k8s-openapi's type would pass over a misspelt key.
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

/// Which port a webhook definition's `containerPort` names.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WebhookPorts {
    /// The Service port that the webhook calls, as operator-sdk writes
    #[default]
    Service,
    /// The port that the pod listens on
    Pod,
}
