//! A package's `ci.yaml` on OperatorHub: its reviewers, and how its releases reach the catalogs.

use schemars::JsonSchema;
use serde::Deserialize;

use super::form::{Form, optional, required};
use super::hub::Hub;
use crate::model::catalog::template::TemplateKind;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::view::{Flag, List, Text, views};
use crate::text::yaml::{Node, map};

pub const FILE: &str = "ci.yaml";

const REPLACES_MODE: &str = "replaces-mode";
const SEMVER_MODE: &str = "semver-mode";

const MAPPING: Form = Form::Open(&[
    required("template_name", Form::Text),
    required("type", Form::OneOf(&["olm.template.basic", "olm.semver"])),
    required("catalog_names", Form::Set(&Form::Text)),
]);
const FBC: Form = Form::Closed(&[
    optional("enabled", Form::Flag),
    optional("catalog_mapping", Form::List(&MAPPING)),
    optional(
        "version_promotion_strategy",
        Form::OneOf(&["always", "never", "review-needed"]),
    ),
]);
pub const FORM: Form = Form::Open(&[
    optional("reviewers", Form::Filled(&Form::Text)),
    optional("updateGraph", Form::OneOf(&[REPLACES_MODE, SEMVER_MODE])),
    optional("fbc", FBC),
    optional("merge", Form::Flag),
    optional("cert_project_id", Form::Text),
]);

views! {
    CiFile {
        reviewers: List<Text> = "reviewers";
        update_graph: Text = "updateGraph";
        cert_project: Text = "cert_project_id";
        fbc_enabled: Flag = "fbc"."enabled";
        mappings: List<Mapping> = "fbc"."catalog_mapping";
    }

    /// An item of `fbc.catalog_mapping`: a catalog template, and the catalogs rendered from it.
    Mapping {
        template: Text = "template_name";
        schema: Text = "type";
        catalogs: List<Text> = "catalog_names";
    }
}

/// Where the upgrade edges between a package's releases are defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Linking {
    /// In each CSV's replaces, skips and skipRange
    #[default]
    ReplacesMode,
    /// Implicitly, by the order of the releases' versions
    SemverMode,
    /// In a basic catalog template
    BasicTemplate,
    /// In a semver catalog template
    SemverTemplate,
}

/// The `--mode` of `opm index add`, to which OperatorHub.io passes a package's `updateGraph`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IndexMode {
    Replaces,
    Semver,
    SemverSkipPatch,
}

impl Linking {
    /// What a hub assumes for a package whose `ci.yaml` is missing or does not say.
    pub fn assumed_by(hub: Hub) -> Linking {
        match hub {
            Hub::OperatorHubIo => Linking::SemverMode,
            Hub::Community | Hub::Certified | Hub::Marketplace => Linking::ReplacesMode,
        }
    }

    pub fn uses_templates(self) -> bool {
        matches!(self, Linking::BasicTemplate | Linking::SemverTemplate)
    }
}

impl<'a> CiFile<'a> {
    pub fn uses_templates(self) -> bool {
        self.fbc_enabled().is_true()
    }

    /// `updateGraph` as OperatorHub.io reads it, or `None` if opm has no such mode.
    pub fn index_mode(self) -> Option<IndexMode> {
        let Some(written) = self.update_graph().if_set() else {
            return Some(IndexMode::Semver);
        };
        match written.get()?.replace("-mode", "").to_lowercase().as_str() {
            "replaces" => Some(IndexMode::Replaces),
            "semver" => Some(IndexMode::Semver),
            "semver-skippatch" => Some(IndexMode::SemverSkipPatch),
            _ => None,
        }
    }

    /// Whether `hub` refuses a CSV of this package that has `replaces` or `skips`.
    pub fn forbids_edges(self, hub: Hub) -> bool {
        hub == Hub::OperatorHubIo && self.index_mode() == Some(IndexMode::Semver)
    }

    /// Where the package's upgrade edges are defined. A mix of template kinds counts as basic.
    pub fn linking(self, hub: Hub) -> Linking {
        if hub == Hub::OperatorHubIo {
            return match self.index_mode() {
                Some(IndexMode::Replaces) => Linking::ReplacesMode,
                _ => Linking::SemverMode,
            };
        }
        if !self.uses_templates() {
            return if self.update_graph() == SEMVER_MODE {
                Linking::SemverMode
            } else {
                Linking::ReplacesMode
            };
        }
        if self.mappings().iter().all(Mapping::is_semver) {
            Linking::SemverTemplate
        } else {
            Linking::BasicTemplate
        }
    }

    pub fn mapping(self, template: &str) -> Option<Mapping<'a>> {
        self.mappings().iter().find(|it| it.template() == template)
    }

    pub fn template_names(self) -> impl Iterator<Item = &'a str> {
        self.mappings().iter().map(|it| it.template().or_empty())
    }

    /// Returns the file's YAML with `names` added to `reviewers`, ignoring case as GitHub does.
    pub fn with_reviewers(self, names: &[String]) -> Node {
        let reviewers = self.reviewers();
        // Leave a malformed file unchanged, so that validation reports it.
        if !self.node().is_map() || (reviewers.is_set() && !reviewers.node().is_seq()) {
            return self.into();
        }

        let mut all = reviewers.node().items().to_vec();
        for name in names {
            if !all.iter().any(|it| it.str().eq_ignore_ascii_case(name)) {
                all.push(name.into());
            }
        }

        let mut tree = self.node().clone();
        if all.len() > reviewers.len() {
            tree.set("reviewers", all);
        }
        tree
    }

    /// Returns the file's YAML with `id` as its `cert_project_id`, unless it names one already.
    pub fn with_cert_project(self, id: &str) -> Node {
        self.with_default(self.cert_project(), "cert_project_id", id)
    }

    /// Returns the file's YAML with `semver-mode` as its `updateGraph`, unless it names one already.
    pub fn with_semver_mode(self) -> Node {
        self.with_default(self.update_graph(), "updateGraph", SEMVER_MODE)
    }

    fn with_default(self, written: Text, key: &str, value: &str) -> Node {
        let mut tree = self.node().clone();
        if tree.is_map() && written.is_empty() {
            tree.set(key, value);
        }
        tree
    }
}

impl Mapping<'_> {
    pub fn is_semver(self) -> bool {
        self.schema() == TemplateKind::Semver.schema_name()
    }
}

/// Builds a new package's `ci.yaml`. `catalogs` are the OpenShift versions that its template feeds.
pub fn new_file(linking: Linking, catalogs: &[OpenShiftVersion]) -> Node {
    let (name, kind) = match linking {
        Linking::ReplacesMode => return map! { "updateGraph": REPLACES_MODE },
        Linking::SemverMode => return map! { "updateGraph": SEMVER_MODE },
        Linking::BasicTemplate => ("basic.yaml", TemplateKind::Basic),
        Linking::SemverTemplate => ("semver.yaml", TemplateKind::Semver),
    };
    let catalogs: Vec<_> = catalogs.iter().map(|it| format!("v{it}")).collect();
    let mapping = map! {
        "template_name": name,
        "type": kind.schema_name(),
        "catalog_names": catalogs,
    };
    map! { "fbc": map! { "enabled": true, "catalog_mapping": vec![mapping] } }
}
