//! Reads a local checkout of a hub's repository.

mod releases;

use std::path::{Path, PathBuf};

pub use releases::{Releases, csv_file, is_csv_file, read_releases};

use crate::disk::{self, Original};
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::template::read_template;
use crate::model::kube;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::operatorhub::ci::{self, CiFile};
use crate::model::operatorhub::hub::Hub;
use crate::model::operatorhub::repository_config::{
    self, Categories, PlaybooksConfig, RepositoryConfig,
};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node};

pub const OPERATORS: &str = "operators";

#[derive(Debug)]
pub struct Checkout {
    pub root: PathBuf,
    // Each of these trees is null if the checkout has no such file.
    config: Node,
    categories: Node,
    playbooks_config: Node,
    /// The OpenShift versions that have a folder in `catalogs/`, the oldest first.
    pub catalogs: Vec<OpenShiftVersion>,
}

/// A parsed OperatorHub config file: `config.yaml`, `ci.yaml` or `release-config.yaml`.
#[derive(Debug)]
pub struct ConfigFile {
    pub original: Original,
    pub tree: Node,
}

impl ConfigFile {
    pub fn read(path: &Path, sources: &mut Sources) -> Result<Option<ConfigFile>, Finding> {
        if !disk::is_file(path) {
            return Ok(None);
        }
        let original = Original::read(path, sources)?;
        let tree = kube::read_tree(original.start, sources)?;
        Ok(Some(ConfigFile { original, tree }))
    }

    /// Like `read`, but falls back to the `.yml` extension, as OperatorHub's pipeline does.
    pub fn read_yaml_or_yml(
        path: &Path,
        sources: &mut Sources,
    ) -> Result<Option<ConfigFile>, Finding> {
        ConfigFile::read(&by_either_name(path), sources)
    }
}

/// Serialises an OperatorHub config file as YAML, with the leading `---` that yamllint asks for.
pub fn to_config_text(tree: &Node) -> Vec<u8> {
    format!("---\n{}", yaml::write(tree)).into_bytes()
}

fn by_either_name(path: &Path) -> PathBuf {
    let short = path.with_extension("yml");
    if !disk::is_file(path) && disk::is_file(&short) {
        short
    } else {
        path.to_owned()
    }
}

impl Checkout {
    pub fn open(root: &Path, sources: &mut Sources) -> Result<Checkout, Finding> {
        if !disk::is_folder(root.join(OPERATORS)) {
            return Err(no_checkout(root));
        }

        let folders = folders_in(&root.join("catalogs"));
        let versions = folders
            .iter()
            .map(|it| OpenShiftVersion::parse(&disk::name_of(it)));
        let mut catalogs: Vec<_> = versions.flatten().collect();
        catalogs.sort();
        let mut read = |name: &str| {
            let file = ConfigFile::read_yaml_or_yml(&root.join(name), sources)?;
            Ok::<_, Finding>(file.map(|it| it.tree).unwrap_or_default())
        };
        let mut checkout = Checkout {
            root: root.to_owned(),
            config: read(repository_config::FILE)?,
            categories: Node::default(),
            playbooks_config: Node::default(),
            catalogs,
        };
        if checkout.hub() == Some(Hub::OperatorHubIo) {
            checkout.categories = read(repository_config::CATEGORIES_FILE)?;
            checkout.playbooks_config = read(repository_config::PLAYBOOKS_FILE)?;
        }
        Ok(checkout)
    }

    /// The hub that the checkout's `config.yaml` names, or `None` if it is none that we know.
    pub fn hub(&self) -> Option<Hub> {
        self.config().hub()
    }

    pub fn config(&self) -> RepositoryConfig<'_> {
        RepositoryConfig::of(&self.config)
    }

    pub fn playbooks_config(&self) -> PlaybooksConfig<'_> {
        PlaybooksConfig::of(&self.playbooks_config)
    }

    pub fn categories(&self) -> Option<Vec<String>> {
        let names = Categories::of(&self.categories).names().if_set()?;
        Some(names.strs().map(str::to_owned).collect())
    }

    pub fn package_path(&self, folder: &str) -> PathBuf {
        self.root.join(OPERATORS).join(folder)
    }

    /// If `bundle` is `operators/PACKAGE/RELEASE` in this checkout, returns those two folder names.
    pub fn place_of(&self, bundle: &Path) -> Option<(String, String)> {
        let bundle = disk::resolved(bundle)?;
        let package = bundle.parent()?;
        if package.parent()? != disk::resolved(self.root.join(OPERATORS))? {
            return None;
        }
        Some((disk::name_of(package).into(), disk::name_of(&bundle).into()))
    }

    pub fn releases_of(&self, package: &str, sources: &mut Sources) -> Releases {
        read_releases(&self.package_path(&self.folder_of(package)), "", sources)
    }

    /// Whether the hub refuses a CSV of this package that has `replaces` or `skips`.
    pub fn forbids_edges(&self, package: &str, sources: &mut Sources) -> Result<bool, Finding> {
        let path = self.package_path(&self.folder_of(package)).join(ci::FILE);
        let file = ConfigFile::read_yaml_or_yml(&path, sources)?;
        let tree = file.map(|it| it.tree).unwrap_or_default();
        Ok(CiFile::of(&tree).forbids_edges(self.hub().unwrap_or_default()))
    }

    /// Finds a package's folder in `operators/`. A few old folders are not named after their
    /// package.
    pub fn folder_of(&self, package: &str) -> String {
        if disk::exists(self.package_path(package)) {
            return package.to_owned();
        }
        let folders = folders_in(&self.root.join(OPERATORS));
        match folders.iter().find(|it| releases::holds(it, package)) {
            Some(folder) => disk::name_of(folder).into(),
            None => package.to_owned(),
        }
    }
}

/// Reads a package's catalog template. `None` if it is missing: OperatorHub's pipeline creates it.
pub fn read_catalog_template(
    package: &Path,
    name: &str,
    report: &mut Report,
) -> Outcome<Option<Node>> {
    let path = package.join("catalog-templates").join(name);
    if !disk::is_file(&path) {
        return Ok(None);
    }
    let start = disk::read(&path, &mut report.sources)?;
    let (_, tree) = read_template(start, report)?;
    Ok(Some(tree))
}

fn folders_in(parent: &Path) -> Vec<PathBuf> {
    let mut folders = disk::entries(parent);
    folders.retain(|it| disk::is_folder(it));
    folders.sort();
    folders
}

fn no_checkout(root: &Path) -> Finding {
    let cause = format!("`{}` has no folder `{OPERATORS}/`", root.display());
    Code::NotACheckout
        .at(Pos::NONE, cause)
        .help("clone your fork of a hub's repository, and pass its top folder as `--repo`")
}
