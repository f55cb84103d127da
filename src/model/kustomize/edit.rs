//! Replays the values that a kustomization sets itself: names, labels, replicas and images.

use super::Resource;
use super::file::{ImageEntry, LabelsEntry, ReplicasEntry};
use crate::model::kube::meta::Labels;
use crate::model::kube::{ImageName, Kind, is_image};
use crate::model::view::Text;
use crate::text::yaml::{MAX_DEPTH, Node, Value};

/// A change that a kustomization makes to each resource that has the field.
pub enum Edit<'a> {
    Namespace(Text<'a>),
    Rename {
        prefix: Text<'a>,
        suffix: Text<'a>,
        /// The kinds to rename. An empty string stands for every kind.
        kinds: Vec<&'a str>,
    },
    /// Labels or annotations, and the maps that get them.
    Pairs(Labels<'a>, Vec<MapField<'a>>),
    Replicas(ReplicasEntry<'a>),
    Image(ImageEntry<'a>),
}

/// A map of labels or annotations in an object.
#[derive(Clone, Copy)]
pub struct MapField<'a> {
    /// The kinds that have the map, separated by spaces, or an empty string for every kind.
    pub kinds: &'a str,
    /// The keys that lead to the map, separated by slashes. The path descends into lists.
    pub path: &'a str,
    pub is_created: bool,
}

const fn created(kinds: &'static str, path: &'static str) -> MapField<'static> {
    MapField {
        kinds,
        path,
        is_created: true,
    }
}

const fn if_present(kinds: &'static str, path: &'static str) -> MapField<'static> {
    MapField {
        is_created: false,
        ..created(kinds, path)
    }
}

const WITH_SELECTOR: &str = "Deployment DaemonSet ReplicaSet StatefulSet";
const WITH_TEMPLATE: &str = "Deployment DaemonSet ReplicaSet StatefulSet Job";
const WITH_SCHEDULING: &str = "Deployment StatefulSet";

const OWN_LABELS: MapField = created("", "metadata/labels");
const TEMPLATE_LABELS: MapField = created(WITH_TEMPLATE, "spec/template/metadata/labels");
const SELECTORS: [MapField; 11] = [
    created("Service", "spec/selector"),
    created(WITH_SELECTOR, "spec/selector/matchLabels"),
    if_present("Job PodDisruptionBudget", "spec/selector/matchLabels"),
    if_present("NetworkPolicy", "spec/podSelector/matchLabels"),
    if_present("NetworkPolicy", "spec/ingress/from/podSelector/matchLabels"),
    if_present("NetworkPolicy", "spec/egress/to/podSelector/matchLabels"),
    if_present(
        WITH_SCHEDULING,
        "spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels",
    ),
    if_present(
        WITH_SCHEDULING,
        "spec/template/spec/affinity/podAffinity/\
         requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels",
    ),
    if_present(
        WITH_SCHEDULING,
        "spec/template/spec/affinity/podAffinity/\
         preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels",
    ),
    if_present(
        WITH_SCHEDULING,
        "spec/template/spec/affinity/podAntiAffinity/\
         requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels",
    ),
    if_present(
        WITH_SCHEDULING,
        "spec/template/spec/affinity/podAntiAffinity/\
         preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels",
    ),
];
pub const ANNOTATION_FIELDS: [MapField; 2] = [
    created("", "metadata/annotations"),
    created(WITH_TEMPLATE, "spec/template/metadata/annotations"),
];

/// Returns the maps that `commonLabels` adds to.
pub fn common_label_fields() -> Vec<MapField<'static>> {
    let mut fields = vec![OWN_LABELS, TEMPLATE_LABELS];
    fields.extend(SELECTORS);
    fields
}

/// Returns the maps that an item of `labels` adds to, apart from the `fields` that it lists.
pub fn label_fields(entry: LabelsEntry) -> Vec<MapField<'static>> {
    if entry.includes_selectors().is_true() {
        common_label_fields()
    } else if entry.includes_templates().is_true() {
        vec![OWN_LABELS, TEMPLATE_LABELS]
    } else {
        vec![OWN_LABELS]
    }
}

impl Edit<'_> {
    /// Whether the edit may change `resource`.
    pub fn applies_to(&self, resource: &Resource) -> bool {
        let kind = resource.object.kind;
        match self {
            Edit::Namespace(namespace) => !namespace.is_empty(),
            Edit::Rename { kinds, .. } => {
                let has_fixed_name = matches!(kind, Kind::Crd | Kind::ApiService | Kind::Namespace);
                !has_fixed_name && kinds.iter().any(|it| is_among(it, resource))
            }
            Edit::Pairs(pairs, _) => !pairs.is_empty(),
            Edit::Replicas(entry) => {
                is_among("Deployment ReplicaSet StatefulSet", resource)
                    && resource.names().any(|name| entry.name() == name)
            }
            Edit::Image(_) => kind != Kind::Crd,
        }
    }

    /// Makes the change. A new value gets the position of the kustomization's line that sets it,
    /// but a name keeps its position, because findings about a whole object point there.
    pub fn apply(&self, resource: &mut Resource) {
        match self {
            Edit::Namespace(namespace) => set_namespace(resource, *namespace),
            Edit::Rename { prefix, suffix, .. } => {
                resource.rename(&format!("{prefix}{}{suffix}", resource.object.name()));
            }
            Edit::Pairs(pairs, fields) => {
                for field in fields {
                    let path: Vec<_> = field.path.split('/').collect();
                    if is_among(field.kinds, resource) && path.len() < MAX_DEPTH {
                        add_pairs(&mut resource.object.node, &path, field, *pairs);
                    }
                }
            }
            Edit::Replicas(entry) => {
                *resource.object.node.make("spec.replicas") = entry.count().into();
            }
            Edit::Image(entry) => set_images(&mut resource.object.node, *entry),
        }
    }
}

fn is_among(kinds: &str, resource: &Resource) -> bool {
    kinds.is_empty() || kinds.split(' ').any(|it| it == resource.object.kind_name())
}

/// Sets the namespace even of a cluster-wide object, since only kustomize's output shows the scope.
fn set_namespace(resource: &mut Resource, namespace: Text) {
    resource.remember_identity();
    *resource.object.node.make("metadata.namespace") = namespace.into();
    if resource.object.kind == Kind::Namespace {
        resource.rename(namespace.or_empty());
    }
}

fn add_pairs(node: &mut Node, path: &[&str], field: &MapField, pairs: Labels) {
    if let Value::Seq(items) = &mut node.value {
        for item in items {
            add_pairs(item, path, field, pairs);
        }
        return;
    }
    let Some((step, rest)) = path.split_first() else {
        for (key, value) in pairs.iter() {
            node.set(key, value);
        }
        return;
    };
    let key = step.trim_end_matches("[]");
    if field.is_created && node[key].is_null() {
        node.set(key, Node::default().placed(pairs.pos()));
    }
    if let Some(child) = node.get_mut(key) {
        add_pairs(child, rest, field, pairs);
    }
}

/// Overrides the image of each container, at any depth and in any kind, as kustomize does.
fn set_images(node: &mut Node, entry: ImageEntry) {
    for list in ["containers", "initContainers"] {
        for container in node.items_mut(list) {
            if let Some(image) = new_image(container["image"].str(), entry) {
                container.set("image", image);
            }
        }
    }
    match &mut node.value {
        Value::Seq(items) => items.iter_mut().for_each(|item| set_images(item, entry)),
        Value::Map(map) => map.retain(|_, value| {
            set_images(value, entry);
            true
        }),
        _ => {}
    }
}

fn new_image(old: &str, entry: ImageEntry) -> Option<Node> {
    let name = entry.name().non_empty()?;
    let mut image = ImageName::split(old);
    if name != image.repository && name != old {
        return None;
    }

    image.repository = entry.new_name().non_empty().unwrap_or(image.repository);
    if !entry.new_tag().is_empty() || !entry.digest().is_empty() {
        image.tag = entry.new_tag().non_empty();
        image.digest = entry.digest().non_empty();
    }
    let mut text = image.repository.to_owned();
    text.extend(image.tag.map(|tag| format!(":{tag}")));
    text.extend(image.digest.map(|digest| format!("@{digest}")));

    // The new name is most of the value, unless it changes nothing or the version is at fault.
    let is_renamed = image.repository != ImageName::split(old).repository;
    let has_bad_version = is_image(image.repository) && !is_image(&text);
    let mut parts = [entry.digest(), entry.new_tag(), entry.new_name()];
    if is_renamed && !has_bad_version {
        parts.reverse();
    }
    let part = parts.into_iter().find(|part| !part.is_empty())?;
    Some(Node::from(text).placed(part.pos()))
}
