//! Combines the shared settings, one variant's settings and the `--set` flags into a `Config`.

use std::path::Path;

use super::placeholders::names_folder;
use super::release::ReleaseKeys;
use super::{Assignment, Config};
use crate::finding::fix::Heading;
use crate::finding::{Change, Code, Finding, choices, list, nearest};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

/// The parsed `bundlesmith.yaml` and `--set` flags, from which each variant's `Config` is built.
#[derive(Debug)]
pub struct Settings {
    file: Config,
    assigned: Vec<(Assignment, Config)>,
}

impl Settings {
    pub fn new(file: Config, assignments: &[Assignment]) -> Result<Settings, Finding> {
        let mut settings = Settings {
            file,
            assigned: Vec::new(),
        };
        for assignment in assignments {
            let mut config = assignment.read()?;
            for name in config.variants.keys() {
                settings.check_name(name)?;
            }
            config.anchor(&settings.file.folder);
            settings.assigned.push((assignment.clone(), config));
        }
        Ok(settings)
    }

    /// Returns these settings with another text for the file, which is at `start`.
    pub fn with_file(&self, start: Pos, sources: &Sources) -> Result<Settings, Finding> {
        let mut file = Config::parse(start, sources)?;
        file.anchor(&self.file.folder);
        let assigned = self.assigned.clone();
        Ok(Settings { file, assigned })
    }

    /// Returns the position in the file of a value that a fix has added.
    pub fn pos_of_change(&self, heading: Heading, change: &Change) -> Pos {
        let path = heading.path(change.key).into_iter();
        let setting = path.fold(&self.file.tree, |node, key| &node[key]);
        let value = Node::of(&change.value);
        let item = setting.items().iter().find(|item| **item == value);
        item.unwrap_or(setting).pos
    }

    /// Makes findings about a value that `--set` puts into a manifest name that flag.
    pub fn place_assignments(&mut self, sources: &mut Sources) {
        for (assignment, config) in &mut self.assigned {
            config.place_assignment(sources.mention(assignment.place_name()));
        }
    }

    pub fn variant_names(&self) -> Vec<&str> {
        self.file.variants.keys().map(String::as_str).collect()
    }

    pub fn has_own_release(&self, variant: &str) -> bool {
        let own = self.file.variants.get(variant);
        own.is_some_and(|it| it.tree.at("release").is_map())
    }

    pub fn check_name(&self, name: &str) -> Result<(), Finding> {
        let names = self.variant_names();
        if names.contains(&name) {
            return Ok(());
        }
        let fix = match nearest(name, names.iter().copied()) {
            _ if names.is_empty() => "add it under `variants` in `bundlesmith.yaml`".to_owned(),
            Some(meant) => format!("did you mean `{meant}`? The variants are {}", list(&names)),
            None => format!("the variants are {}", list(&names)),
        };
        let cause = format!("there is no variant `{name}`");
        Err(Code::Usage.at(Pos::NONE, cause).help(fix))
    }

    pub fn pos_of(&self, variant: &str) -> Pos {
        self.file.tree.at("variants")[variant].pos
    }

    /// Returns a variant's settings, or the shared settings for `None`, with `--set` applied.
    pub fn config(&self, variant: Option<&str>) -> Config {
        let mut config = self.file.clone();
        let mut variants = std::mem::take(&mut config.variants);
        if let Some(own) = variant.and_then(|name| variants.remove(name)) {
            // Its bundle differs from the shared one, so it cannot have that one's tag or catalogs.
            if is_only_submitted(&own) {
                config.release = ReleaseKeys::default();
            }
            config.merge(&own);
        }
        for (_, assigned) in &self.assigned {
            config.merge(assigned);
            if let Some(own) = variant.and_then(|name| assigned.variants.get(name)) {
                config.merge(own);
            }
        }
        config
    }

    /// Returns a variant's settings from the file alone, ignoring the `--set` flags.
    pub fn without_flags(&self, variant: &str) -> Config {
        let file_alone = Settings {
            file: self.file.clone(),
            assigned: Vec::new(),
        };
        file_alone.config(Some(variant))
    }

    /// Returns the name of the variant whose `outputDir` matches `folder`, if any.
    pub fn variant_in(&self, folder: &Path) -> Result<Option<&str>, Finding> {
        let mut names = self.variant_names();
        names.retain(|name| names_folder(&self.config(Some(name)).bundle_dir(), folder));
        if names.len() < 2 {
            return Ok(names.pop());
        }
        let cause = format!(
            "`{}` may hold the variant {}",
            folder.display(),
            choices(&names)
        );
        Err(Code::ConfigInvalid
            .at(self.pos_of(names[1]), cause)
            .help("give each its own `outputDir`"))
    }
}

impl Config {
    /// Validates each variant and stores its YAML subtree in it, for merging and source positions.
    pub(super) fn prepare_variants(&mut self) -> Result<(), Finding> {
        let trees = self.tree.at("variants");
        for (name, variant) in &mut self.variants {
            let Some(tree) = trees.get(name) else {
                let cause = format!("YAML does not read the variant's name `{name}` as text");
                return Err(Code::ConfigInvalid
                    .at(trees, cause)
                    .help("put it in quotes"));
            };
            for key in ["version", "variants"] {
                if let Some(node) = tree.get(key) {
                    let cause = format!("`{key}` is for the whole file, not for one variant");
                    let fix = "remove it; the operator's version goes in `--version`";
                    let fix = if key == "version" { fix } else { "remove it" };
                    return Err(Code::ConfigInvalid.at(node, cause).help(fix));
                }
            }
            variant.tree = tree.clone();
        }
        Ok(())
    }
}

/// Whether a variant's own `release` settings name hubs and nothing else.
fn is_only_submitted(variant: &Config) -> bool {
    variant.tree.at("release").entries().count() == 1 && !variant.release.submit_to.is_empty()
}
