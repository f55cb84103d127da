//! Builds a bundle in memory from the text of a settings file, as `generate bundle` would.

use std::path::Path;

use jiff::Timestamp;

use super::dockerfile::Dockerfile;
use super::package::{self, Package};
use super::settings::Settings;
use super::source::Source;
use super::survey::Survey;
use crate::disk;
use crate::finding::common::limit_exceeded;
use crate::finding::{Outcome, Report};
use crate::generate::{self, LoadedInput, Recipe, stamp, time_text};
use crate::model::kube::Kind;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::SCORECARD;
use crate::project::base::{self, USUAL_DIR};
use crate::project::config::Config;
use crate::project::scaffold::no_package;
use crate::text::source::Pos;

/// The name under which findings show the settings that are not written yet.
const PROPOSED: &str = "<proposed settings>";

/// The version to build if no bundle is committed. Nothing that is written or printed has it.
const ANY_VERSION: &str = "1.0.0";

/// One input of the project, from which bundles can be built.
pub struct Trial<'a> {
    survey: &'a Survey<'a>,
    pub source: Source,
    pub package: Package,
    pub has_base: bool,
    pub has_deployment: bool,
    pub manifests: Manifests,
}

/// The manifests of an input. Unless they were read, the bundle is built from no objects.
pub enum Manifests {
    Read(LoadedInput),
    /// kustomize or helm failed, as it does while the base CSV is missing.
    Unrendered,
    /// Only the Makefile's own command renders them, so the settings get no `input`.
    Piped,
}

/// A generated bundle, whose `files` include the metadata.
pub struct Built {
    pub bundle: Bundle,
    pub dockerfile: Dockerfile,
}

impl<'a> Trial<'a> {
    /// Reads the input, which runs kustomize or helm.
    pub fn read(survey: &'a Survey, source: &Source, report: &mut Report) -> Outcome<Trial<'a>> {
        let input = source.input(survey.request.file);
        let outputs = [survey.bundle_folder().to_owned()];
        let loaded = LoadedInput::read(&input, 1, &outputs, report)?;
        Trial::new(survey, source, Manifests::Read(loaded))
    }

    pub fn new(survey: &'a Survey, source: &Source, manifests: Manifests) -> Outcome<Trial<'a>> {
        let objects = match &manifests {
            Manifests::Read(loaded) => loaded.copy_objects(),
            Manifests::Unrendered | Manifests::Piped => Vec::new(),
        };
        let package = package::find(survey, source, &objects).ok_or_else(no_package)?;

        let has_file = |folder: &Path| disk::exists(base::path(folder, &package.name));
        let has_base = base::find(&objects, &package.name).is_some()
            || has_file(Path::new(USUAL_DIR))
            || matches!(source, Source::Kustomization(folder) if has_file(folder));
        Ok(Trial {
            survey,
            source: source.clone(),
            package,
            has_base,
            has_deployment: objects.iter().any(|it| it.kind == Kind::Deployment),
            manifests,
        })
    }

    pub fn has_manifests(&self) -> bool {
        matches!(self.manifests, Manifests::Read(_))
    }

    /// The source that the `input` setting names, if there is to be one.
    pub fn input(&self) -> Option<&Source> {
        (!matches!(self.manifests, Manifests::Piped)).then_some(&self.source)
    }

    pub fn plain_settings(&self) -> Settings {
        self.survey.plain_settings(self.input(), &self.package.name)
    }

    /// Builds the committed version with the settings in `text`. It pins no images, so that it
    /// needs no network.
    pub fn build(&self, text: &str, report: &mut Report) -> Outcome<Built> {
        let mut recipe = self.recipe(text, report)?;
        let mut bundle = match &self.manifests {
            Manifests::Read(loaded) => {
                let input = self.source.input(self.survey.request.file);
                recipe.choose_input(Some(input), &mut report.sources)?;
                loaded.build(loaded.copy_objects(), &mut recipe, &None, report)?
            }
            Manifests::Unrendered | Manifests::Piped => {
                generate::build(Vec::new(), &recipe, report)?
            }
        };
        stamp(&mut bundle, &recipe, &time_text(Timestamp::UNIX_EPOCH));

        let folder = self.survey.bundle_folder();
        let has_scorecard =
            bundle.files.contains_key(SCORECARD) || disk::exists(folder.join(SCORECARD));
        let metadata = recipe.metadata(has_scorecard, &folder.to_string_lossy())?;
        bundle.files.extend(metadata.files);
        Ok(Built {
            bundle,
            dockerfile: Dockerfile::parse(&metadata.dockerfile.unwrap_or_default()),
        })
    }

    fn recipe(&self, text: &str, report: &mut Report) -> Outcome<Recipe> {
        let sources = &mut report.sources;
        let start = sources.add(PROPOSED, text.to_owned());
        let start = start.map_err(|error| limit_exceeded(Pos::NONE, error))?;
        let config = Config::parse(start, sources)?;

        let committed = self.survey.committed.as_ref();
        let version = committed.map_or(ANY_VERSION.to_owned(), |it| it.version.to_string());
        let recipe = Recipe::new(config, Some(&version), &self.survey.project, sources)?;
        recipe.config.input()?;
        Ok(recipe)
    }
}
