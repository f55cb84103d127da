//! Walks a kustomization with its bases and components, and replays each step on its resources.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::files::{Files, weight};
use super::{CRD, patches};
use crate::disk;
use crate::model::kustomize::{
    Generator, Kustomization, Resource, Step, Transformer, objects_in, split_pair,
};
use crate::model::view::Text;
use crate::text::source::{Quoting, Sources};
use crate::text::yaml::Node;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The longest chain of kustomizations that is followed.
const MAX_NESTING: usize = 64;

/// Returns the resources of the kustomization in `folder`, and the values of its `vars`. Of the
/// CRDs, it may return only those named in `crds`. Returns `None` if the replay is too much work.
pub fn replay(
    folder: &Path,
    crds: &[&str],
    sources: &mut Sources,
) -> Option<(Vec<Resource>, HashMap<String, String>)> {
    let mut replay = Replay {
        files: Files::new(sources),
        crds,
        open_folders: Vec::new(),
        with_vars: Vec::new(),
    };
    let mut resources = Vec::new();
    replay.run_folder(folder, &mut resources)?;

    let mut vars = HashMap::new();
    for tree in &replay.with_vars {
        for var in Kustomization::of(tree).vars() {
            replay.files.spend(size_of_val(&resources[..]))?;
            let source = patches::only_selected(var.object(), &resources);
            if let Some(value) = source.and_then(|source| var.value_in(source)) {
                replay.files.spend(value.len())?;
                vars.insert(var.name().to_string(), value);
            }
        }
    }
    Some((resources, vars))
}

/// The state of a replay. Its methods return `None` once the budget of `files` is used up.
struct Replay<'a> {
    files: Files<'a>,
    crds: &'a [&'a str],
    /// The real paths of the kustomizations that are being replayed, outermost first.
    open_folders: Vec<PathBuf>,
    /// The kustomizations that declare `vars`, which get their values after all other steps.
    with_vars: Vec<Node>,
}

impl Replay<'_> {
    /// Replays the kustomization in `folder`. For a component, `resources` holds its parent's.
    fn run_folder(&mut self, folder: &Path, resources: &mut Vec<Resource>) -> Option<()> {
        let Some(folder) = disk::resolved(folder) else {
            return Some(());
        };
        if self.open_folders.contains(&folder) || self.open_folders.len() >= MAX_NESTING {
            return Some(());
        }
        let mut paths = FILE_NAMES.iter().map(|name| folder.join(name));
        let path = paths.find(|path| disk::is_file(path)).unwrap_or_default();
        let tree = self.files.documents(&path).pop().unwrap_or_default();

        self.open_folders.push(folder.clone());
        self.run(Kustomization::of(&tree), &folder, resources)?;
        self.open_folders.pop();
        if !Kustomization::of(&tree).vars().is_empty() {
            self.with_vars.push(tree);
        }
        self.files.spend(0)
    }

    fn run(
        &mut self,
        kustomization: Kustomization,
        folder: &Path,
        resources: &mut Vec<Resource>,
    ) -> Option<()> {
        let entries = kustomization.resources().iter();
        for entry in entries.chain(kustomization.bases()) {
            resources.extend(self.load(entry, folder)?);
        }
        for generator in kustomization.generators() {
            self.files.spend(size_of_val(&resources[..]))?;
            generator.generate(self.data_of(generator, folder), resources);
        }
        for component in kustomization.components().strs() {
            self.run_folder(&folder.join(component), resources)?;
        }
        self.run_steps(kustomization.steps(), folder, resources)?;
        for entry in kustomization.transformers() {
            for transformer in self.load(entry, folder)? {
                let steps = Transformer::of(&transformer.object.node).steps();
                self.run_steps(steps, folder, resources)?;
            }
        }
        Some(())
    }

    /// Loads a file, a folder or inline YAML. A remote base is no local path, so it loads nothing.
    fn load(&mut self, entry: Text, folder: &Path) -> Option<Vec<Resource>> {
        let path = folder.join(entry.or_empty());
        let mut resources = Vec::new();
        let documents = if entry.or_empty().contains('\n') {
            self.files.inline_documents(entry)
        } else if disk::is_folder(&path) {
            self.run_folder(&path, &mut resources)?;
            Vec::new()
        } else {
            let is_wanted = |text: &str| !is_unwanted_crd(text, self.crds);
            self.files.wanted_documents(&path, is_wanted)
        };
        resources.extend(objects_in(documents).into_iter().map(Resource::new));
        Some(resources)
    }

    fn run_steps(
        &mut self,
        steps: Vec<Step>,
        folder: &Path,
        resources: &mut Vec<Resource>,
    ) -> Option<()> {
        let files = &mut self.files;
        for step in steps {
            match step {
                Step::MergePatch(entry) => patches::merge(entry, folder, files, resources)?,
                Step::Patch(entry) => patches::patch(entry, folder, files, resources)?,
                Step::Replacement(entry) => patches::replace(entry, folder, files, resources)?,
                Step::Edit(edit) => {
                    for resource in resources.iter_mut().filter(|it| edit.applies_to(it)) {
                        edit.apply(resource);
                        files.spend(weight(&resource.object.node))?;
                    }
                }
            }
            files.spend(size_of_val(&resources[..]))?;
        }
        Some(())
    }

    /// Reads a generator's `data`. A file's content gets the position of the line that names it.
    fn data_of(&mut self, generator: Generator, folder: &Path) -> Node {
        let entry = generator.entry;
        if generator.is_secret {
            self.files.sources.restrict(entry.pos(), Quoting::Nothing);
        }

        let mut data = Vec::new();
        for name in entry.envs().iter().chain(entry.env().if_set()) {
            data.extend(self.env_file(generator, &folder.join(name.or_empty())));
        }
        for literal in entry.literals() {
            if let Some((key, value)) = split_pair(literal.or_empty()) {
                data.push((key.to_owned(), generator.value(value, literal.pos())));
            }
        }
        for file in entry.files() {
            let name = disk::name_of(Path::new(file.or_empty()));
            let keyed = file.or_empty().split_once('=');
            let (key, path) = keyed.unwrap_or((&name, file.or_empty()));
            if let Some(text) = self.files.text(&folder.join(path)) {
                data.push((key.to_owned(), generator.value(&text, file.pos())));
            }
        }
        data.into_iter().collect()
    }

    fn env_file(&mut self, generator: Generator, path: &Path) -> Vec<(String, Node)> {
        let Some(mut pos) = self.files.open(path) else {
            return Vec::new();
        };
        self.files.sources.restrict(pos, Quoting::Nothing);

        let mut data = Vec::new();
        for line in self.files.sources.text_from(pos).split_inclusive('\n') {
            let pair = line.trim_start().trim_end_matches(['\r', '\n']);
            if let Some((key, value)) = pair.split_once('=')
                && !key.starts_with('#')
            {
                data.push((key.to_owned(), generator.value(value, pos)));
            }
            pos = pos + line.len();
        }
        data
    }
}

/// Whether a document is a CRD that no finding points into. CRDs are most of a project's text.
fn is_unwanted_crd(text: &str, wanted: &[&str]) -> bool {
    let has = |part: &str| memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    has(&format!("\nkind: {CRD}")) && !wanted.iter().any(|name| has(name))
}
