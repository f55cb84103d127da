//! Finds the project's Go modules, in order to map import paths to folders.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::Finding;
use crate::text::source::Sources;

pub const GO_MOD: &str = "go.mod";

#[derive(Debug, Default)]
pub struct Modules(Vec<Module>);

#[derive(Debug)]
struct Module {
    import_path: String,
    /// The absolute path of the module's root folder.
    folder: PathBuf,
}

impl Modules {
    /// Reads each `go.mod` in, below or above `root`. `files` lists the files under `root`.
    pub fn read(root: &Path, files: &[PathBuf], sources: &mut Sources) -> Result<Modules, Finding> {
        let mut modules = Vec::new();
        for file in files {
            if file.ends_with(GO_MOD) {
                modules.push(Module::read(file, sources)?);
            }
        }
        for folder in root.ancestors().skip(1) {
            let file = folder.join(GO_MOD);
            if disk::is_file(&file) {
                modules.push(Module::read(&file, sources)?);
            }
        }
        modules.extend(Module::vendored(root));
        Ok(Modules(modules))
    }

    /// Maps an import path to a folder, using the module whose path is the longest prefix of it.
    pub fn folder_of(&self, import: &str) -> Option<PathBuf> {
        let mut matches = Vec::new();
        for module in &self.0 {
            if let Ok(rest) = Path::new(import).strip_prefix(&module.import_path)
                && !rest.iter().any(|part| part == "..")
            {
                matches.push((module, rest));
            }
        }

        let (module, rest) = matches
            .iter()
            .min_by_key(|(_, rest)| rest.as_os_str().len())?;
        Some(module.folder.join(rest))
    }
}

impl Module {
    fn read(go_mod: &Path, sources: &mut Sources) -> Result<Module, Finding> {
        let start = disk::read(&disk::shown(go_mod), sources)?;
        let import_path = module_path(sources.text_from(start)).unwrap_or_default();
        Ok(Module {
            import_path: import_path.to_owned(),
            folder: go_mod.with_file_name(""),
        })
    }

    /// If `root` is inside a `vendor` folder, treats it as a module whose import path is its path
    /// below `vendor`, so that its packages can import each other.
    fn vendored(root: &Path) -> Option<Module> {
        let vendor = root.ancestors().find(|folder| folder.ends_with("vendor"))?;
        let import_path = root.strip_prefix(vendor).ok()?;
        Some(Module {
            import_path: import_path.to_string_lossy().into_owned(),
            folder: root.to_owned(),
        })
    }
}

fn module_path(go_mod: &str) -> Option<&str> {
    let rest = go_mod.lines().find_map(|it| it.strip_prefix("module"))?;
    let path = rest.split_whitespace().next()?;
    Some(path.trim_matches('"'))
}
