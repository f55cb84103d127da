//! The steps that all catalog edits share: lock, change one package, and validate it.

mod preview;

use std::path::Path;

use super::stranding::UpgradeSnapshot;
use crate::check::catalog::{check_package, check_package_of_template};
use crate::disk::{self, TargetLock};
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::editable::check_editable;
use crate::model::catalog::rewire::{self, Place};
use crate::model::catalog::select::{Among, package_with, packages_to_search, release_name};
use crate::model::catalog::{Channel, Edge, Entry, Ranks, Subject};
use crate::store::catalog::edited::EditedFiles;
use crate::store::catalog::folder::{Catalog, Purpose};
use crate::text::source::Pos;
use crate::text::yaml::Node;
use preview::Facts;

const OVERRIDE: &str = "`--allow release-stranded` makes the change all the same";

pub struct CatalogEditor {
    catalog: Catalog,
    /// The edits so far, as lines that `--dry-run` prints.
    preview: String,
    _lock: Option<TargetLock>,
}

/// The planned files of a catalog that is still locked.
pub struct Edits {
    pub files: EditedFiles,
    pub preview: String,
    _lock: Option<TargetLock>,
}

/// What to do if an edit leaves a release with no upgrade path to the head of its channel.
#[derive(Clone, Copy, PartialEq)]
pub enum OnStranding {
    Refuse,
    Warn,
}

impl CatalogEditor {
    /// Locks and reads `path`, which is a catalog's folder or a basic template's file.
    pub fn open(path: &Path, report: &mut Report) -> Outcome<CatalogEditor> {
        let _lock = lock_target(path);
        let catalog = Catalog::read_folder_or_template(path, Purpose::Edit, report)?;
        Ok(CatalogEditor {
            catalog,
            preview: String::new(),
            _lock,
        })
    }

    pub fn open_or_start(path: &Path, report: &mut Report) -> Outcome<CatalogEditor> {
        let _lock = lock_target(path);
        let catalog = if disk::exists(path) {
            Catalog::read_folder_or_template(path, Purpose::Edit, report)?
        } else if disk::has_yaml_name(path) {
            // A new path with a YAML extension means a template file, not a catalog folder.
            Catalog::empty_template(path)
        } else {
            Catalog::empty(path)
        };
        Ok(CatalogEditor {
            catalog,
            preview: String::new(),
            _lock,
        })
    }

    pub fn package_with(&self, only: Option<&str>, subject: Subject) -> Result<String, Finding> {
        let packages = self.catalog.packages();
        Ok(package_with(&packages, only, subject)?.name.to_owned())
    }

    /// Resolves `given`, a release's name or version, to a name. Returns `given` if none matches.
    pub fn release_name(&self, only: Option<&str>, given: &str) -> Result<String, Finding> {
        let packages = self.catalog.packages();
        let searched = packages_to_search(&packages, only)?;
        release_name(&searched, given, Among::Present).map(str::to_owned)
    }

    pub fn channels_of(&self, package: &str) -> Vec<String> {
        let channels = self.catalog.package(package).channels;
        channels.iter().map(|it| it.name().to_string()).collect()
    }

    /// Runs `change` on the catalog in memory, and validates the package.
    /// `change` returns findings that tell the user which choices it made.
    pub fn apply(
        &mut self,
        package: &str,
        on_stranding: OnStranding,
        report: &mut Report,
        change: impl FnOnce(&mut Catalog) -> Result<Vec<Finding>, Finding>,
    ) -> Outcome<()> {
        check_editable(self.catalog.blobs(), package)?;
        let before = UpgradeSnapshot::of(&self.catalog.package(package));
        let facts = Facts::of(&self.catalog, package);
        let choices = change(&mut self.catalog)?;
        self.preview += &facts.changes_to(&Facts::of(&self.catalog, package));

        let after = self.catalog.package(package);
        if self.catalog.is_template() {
            report.extend(check_package_of_template(&after));
        } else {
            report.extend(check_package(&after));
        }
        report.stop_on_errors()?;

        for finding in before.newly_stranded(&after) {
            report.add(match on_stranding {
                OnStranding::Refuse => finding.note(Pos::NONE, OVERRIDE),
                OnStranding::Warn => finding.tolerated(),
            });
        }
        // Stop before reporting `choices`, so that a refused edit is not described as done.
        report.stop_on_errors()?;
        report.extend(choices);
        Ok(())
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Returns the edits, for the caller to write. The lock lasts until they are dropped.
    pub fn into_edits(self, report: &mut Report) -> Outcome<Edits> {
        Ok(Edits {
            files: self.catalog.into_edited_files(report)?,
            preview: self.preview,
            _lock: self._lock,
        })
    }
}

/// Locks a catalog against other runs. For a template file it locks the parent folder instead,
/// because writing the file takes the file's own lock, which would deadlock.
fn lock_target(path: &Path) -> Option<TargetLock> {
    let is_new_template = !disk::exists(path) && disk::has_yaml_name(path);
    if disk::is_file(path) || is_new_template {
        disk::lock_target(&Path::new(".").join(path).with_file_name(""))
    } else {
        disk::lock_target(path)
    }
}

/// Returns `channel` with `entry` inserted. Reports in `choices` any upgrade edge that this adds.
pub fn with_new_entry(
    channel: Channel,
    entry: Node,
    ranks: &Ranks,
    choices: &mut Vec<Finding>,
) -> Node {
    let name = Entry::of(&entry).name().to_string();
    let inserted = rewire::insert(channel, entry, ranks);
    let channel = channel.name();
    let cause = match inserted.place {
        Place::AsStated => return inserted.channel,
        Place::After { head } => {
            format!("`{name}` is the new head of channel `{channel}`, so it replaces `{head}`")
        }
        Place::Before { heir, edge } => {
            let remark = match edge {
                Edge::Skips => "; OLM v0 installs no release that is skipped",
                Edge::Replaces | Edge::SkipRange => "",
            };
            format!(
                "`{name}` is older than the head of channel `{channel}`, \
                 so `{heir}` now {} it{remark}",
                edge.key()
            )
        }
    };
    choices.push(Code::Changed.at(Pos::NONE, cause));
    inserted.channel
}
