//! `Draft`: an editable CSV, which `generate bundle` fills in step by step.

use std::collections::HashSet;

use super::apis::CrdEntry;
use super::csv::Csv;
use super::metadata::{BUILDER, BUILDER_ANNOTATION};
use crate::model::kube::{Object, ObjectView};
use crate::text::source::Pos;
use crate::text::yaml::{Node, to_json_pretty};

pub const CREATED_AT: &str = "createdAt";

#[derive(Clone, Debug)]
pub struct Draft(Object);

/// A CSV field that `generate bundle` can set. Setting it to an empty value removes the field.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    ContainerImage,
    SkipRange,
    Replaces,
    Skips,
    MinKubeVersion,
    OwnedCrds,
    OwnedApiServices,
    RelatedImages,
    Webhooks,
    Permissions,
    ClusterPermissions,
    DisplayName,
    Description,
    Keywords,
    Maintainers,
    Provider,
    Links,
    Icon,
    Capabilities,
    Categories,
}

impl Part {
    /// The dotted path of the map that holds this field in a CSV, and the field's key in that map.
    fn place(self) -> (&'static str, &'static str) {
        match self {
            Part::ContainerImage => ("metadata.annotations", "containerImage"),
            Part::SkipRange => ("metadata.annotations", "olm.skipRange"),
            Part::Replaces => ("spec", "replaces"),
            Part::Skips => ("spec", "skips"),
            Part::MinKubeVersion => ("spec", "minKubeVersion"),
            Part::OwnedCrds => ("spec.customresourcedefinitions", "owned"),
            Part::OwnedApiServices => ("spec.apiservicedefinitions", "owned"),
            Part::RelatedImages => ("spec", "relatedImages"),
            Part::Webhooks => ("spec", "webhookdefinitions"),
            Part::Permissions => ("spec.install.spec", "permissions"),
            Part::ClusterPermissions => ("spec.install.spec", "clusterPermissions"),
            Part::DisplayName => ("spec", "displayName"),
            Part::Description => ("spec", "description"),
            Part::Keywords => ("spec", "keywords"),
            Part::Maintainers => ("spec", "maintainers"),
            Part::Provider => ("spec", "provider"),
            Part::Links => ("spec", "links"),
            Part::Icon => ("spec", "icon"),
            Part::Capabilities => ("metadata.annotations", "capabilities"),
            Part::Categories => ("metadata.annotations", "categories"),
        }
    }
}

impl Draft {
    pub fn new(object: Object) -> Draft {
        Draft(object)
    }

    pub fn view(&self) -> Csv<'_> {
        Csv::assume(&self.0)
    }

    pub(super) fn object_mut(&mut self) -> &mut Object {
        &mut self.0
    }

    pub fn set(&mut self, part: Part, value: impl Into<Node>) {
        let (path, key) = part.place();
        self.0.node.make(path).set_or_remove(key, value);
    }

    /// Whether the field holds any non-empty string. A scaffold's blank icon does not count.
    pub fn has(&self, part: Part) -> bool {
        let (path, key) = part.place();
        let mut has_text = false;
        self.0.node.at(path)[key].walk(&mut |node| has_text |= !node.str().is_empty());
        has_text
    }

    /// Sets each key of the map `fields` in the CSV's `spec`. An empty value removes the key.
    pub fn overlay_spec(&mut self, fields: &Node) {
        for (key, value) in fields.entries() {
            self.0.node.make("spec").set_or_remove(key, value);
        }
    }

    pub fn annotate(&mut self, key: &str, value: impl Into<Node>) {
        self.0.node.make("metadata.annotations").set(key, value);
    }

    pub fn label(&mut self, key: &str, value: impl Into<Node>) {
        self.0.node.make("metadata.labels").set(key, value);
    }

    pub fn set_release(&mut self, package: &str, version: &semver::Version) {
        self.0
            .node
            .make("metadata")
            .set("name", release_name(package, version));
        self.0.node.make("spec").set("version", version.to_string());
    }

    /// Makes findings about the CSV's name point at `pos`, unless that is `Pos::NONE`.
    pub fn place_name(&mut self, pos: Pos) {
        let name = self.0.node.make("metadata.name");
        name.pos = pos.or(name.pos);
    }

    /// Renames a CSV that has `spec.release` to the name that opm requires. A name that the author
    /// chose is left unchanged, for validation to report.
    pub fn name_as_rebuild(&mut self, package: &str) {
        let csv = self.view();
        let version = csv.version_text();
        let has_our_name = csv.name() == format!("{package}.v{version}")
            || csv.name().starts_with(&format!("{package}-v{version}-"));
        if let Some(name) = csv.rebuild_name(package).filter(|_| has_our_name) {
            self.0.node.make("metadata").set("name", name);
        }
    }

    pub fn set_builder(&mut self, project_layout: &str) {
        self.annotate(BUILDER_ANNOTATION, BUILDER);
        self.annotate(
            "operators.operatorframework.io/project_layout",
            project_layout,
        );
    }

    pub fn set_created_at(&mut self, time: &str) {
        self.annotate(CREATED_AT, time);
    }

    pub fn set_examples(&mut self, samples: &[&Object]) {
        let trees: Vec<_> = samples.iter().map(|sample| &sample.node).collect();
        self.annotate("alm-examples", to_json_pretty(&trees));
    }

    pub fn set_deployments(&mut self, entries: Vec<Node>) {
        if self.view().strategy().is_empty() {
            self.0
                .node
                .make("spec.install")
                .set("strategy", "deployment");
        }
        self.0
            .node
            .make("spec.install.spec")
            .set("deployments", entries);
    }

    /// Sorts the CSV's owned CRDs by `rank`. The sort is stable.
    pub fn sort_owned_crds(&mut self, rank: impl Fn(CrdEntry) -> usize) {
        let owned = self
            .0
            .node
            .items_mut("spec.customresourcedefinitions.owned");
        owned.sort_by_cached_key(|entry| rank(CrdEntry::of(entry)));
    }

    pub fn remove_repeated_related_images(&mut self) {
        let mut seen = HashSet::new();
        let mut firsts = Vec::new();
        for entry in self.view().related_images() {
            if seen.insert(entry.image().to_string()) {
                firsts.push(Node::from(entry));
            }
        }
        self.set(Part::RelatedImages, firsts);
    }
}

/// The conventional name of a release's CSV: `<package>.v<version>`.
pub fn release_name(package: &str, version: &semver::Version) -> String {
    format!("{package}.v{version}")
}
