//! Reads what a project has, apart from its manifests.

use std::path::{Path, PathBuf};

use super::committed::{self, Committed, USUAL_FOLDER};
use super::file::setting_for;
use super::makefile::Makefile;
use super::settings::{Key, Settings};
use super::source::Source;
use super::{Request, quietly, versioned};
use crate::disk;
use crate::finding::{Outcome, Report};
use crate::model::olm::layout::DOCKERFILE;
use crate::project::scaffold::Project;
use crate::text::yaml::Node;

pub struct Survey<'a> {
    pub request: &'a Request<'a>,
    pub project: Project,
    pub makefile: Makefile,
    pub committed: Option<Committed>,
    /// The folders of the committed bundles that the settings are not made for.
    pub other_bundles: Vec<PathBuf>,
}

impl<'a> Survey<'a> {
    pub fn read(request: &'a Request<'a>, report: &mut Report) -> Outcome<Survey<'a>> {
        let project = Project::read(&mut report.sources)?;
        let makefile = Makefile::read();
        let folders = match &request.bundle {
            Some(folder) => vec![folder.clone()],
            None => committed::folders(&makefile),
        };

        let mut folders = folders.into_iter();
        let mut committed = None;
        if let Some(folder) = folders.next() {
            committed = Some(quietly(report, |report| Committed::read(&folder, report))?);
        }
        Ok(Survey {
            request,
            project,
            makefile,
            committed,
            other_bundles: folders.collect(),
        })
    }

    pub fn bundle_folder(&self) -> &Path {
        let committed = self.committed.as_ref();
        committed.map_or(Path::new(USUAL_FOLDER), |it| &it.folder)
    }

    /// The settings that say only where things are, and what the package is called. With no
    /// `source`, the manifests are piped in.
    pub fn plain_settings(&self, source: Option<&Source>, package: &str) -> Settings {
        let file = self.request.file;
        let mut settings = Settings::default();
        settings.set(Key::Package, package);
        if let Some(source) = source {
            settings.set(Key::Input, input_setting(source, file));
        }

        let Some(committed) = &self.committed else {
            return settings;
        };
        let mut outputs = vec![(Key::OutputDir, &committed.folder, USUAL_FOLDER)];
        if let Some((path, _)) = &committed.dockerfile {
            outputs.push((Key::Dockerfile, path, DOCKERFILE));
        }
        for (key, path, usual) in outputs {
            if !disk::is_same_path(path, Path::new(usual)) {
                let path = setting_for(path, file);
                settings.set(key, versioned::text(&path, &committed.version));
            }
        }
        settings
    }
}

fn input_setting(source: &Source, file: &Path) -> Node {
    let mut input = Node::default().with(source.key(), setting_for(source.path(), file));
    if let Source::Chart(helm) = source {
        let values = helm.values.iter().map(|path| setting_for(path, file));
        input.set_or_remove("values", Vec::from_iter(values));
        input.set_or_remove("namespace", helm.namespace.clone());
    }
    input
}
