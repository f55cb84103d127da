//! Plans a package's `ci.yaml` in a hub: creates the file, or adds what the settings give to it.

use std::path::{Path, PathBuf};

use super::destination::Destination;
use crate::disk::Changes;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::operatorhub::ci::{self, CiFile, Linking};
use crate::model::operatorhub::hub::Hub;
use crate::model::view::Text;
use crate::project::config::Submit;
use crate::store::operatorhub::{Checkout, ConfigFile, to_config_text};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node, edit};

#[derive(Debug)]
pub struct PlannedCi {
    path: PathBuf,
    /// The planned content of `ci.yaml`. It is an empty map if the package will have no such file.
    tree: Node,
    old: Option<Vec<u8>>,
    /// The bytes to write, or `None` if the file does not change.
    new: Option<Vec<u8>>,
}

impl PlannedCi {
    pub fn new(
        to: &Destination,
        is_new_package: bool,
        bundle: &Bundle,
        checkout: &Checkout,
        settings: &Submit,
        report: &mut Report,
    ) -> Outcome<PlannedCi> {
        let hub = checkout.hub().unwrap_or_default();
        let path = to.package_path.join(ci::FILE);
        let mut additions = Additions::of(settings, hub)?;
        let planned = match ConfigFile::read_yaml_or_yml(&path, &mut report.sources)? {
            Some(file) => {
                // A release that is checked in place must pass as it stands.
                additions.states_mode = hub == Hub::OperatorHubIo && !to.is_in_place;
                PlannedCi::from_file(file, &additions, &report.sources)?
            }
            None if is_new_package => {
                let linking = settings.start_with.unwrap_or_default();
                if linking.uses_templates() && !hub.has_templates() {
                    return Err(no_templates_on(hub).into());
                }
                let catalogs = catalogs_for(bundle, checkout);
                if linking.uses_templates() && catalogs.is_empty() {
                    return Err(no_catalogs(bundle, checkout).into());
                }
                let place = report.sources.mention(path.to_string_lossy());
                let file = ci::new_file(linking, &catalogs).placed(place);
                PlannedCi::from_tree(path, &file, &additions)
            }
            None => {
                let place = report.sources.mention(path.to_string_lossy());
                let empty = Node::from_iter::<[(&str, Node); 0]>([]).placed(place);
                if additions.is_empty() {
                    PlannedCi {
                        path,
                        tree: empty,
                        old: None,
                        new: None,
                    }
                } else {
                    // An existing package keeps the mode that it has had without a `ci.yaml`.
                    let file = ci::new_file(Linking::assumed_by(hub), &[]);
                    PlannedCi::from_tree(path, &file, &additions)
                }
            }
        };

        if settings
            .start_with
            .is_some_and(|it| it != planned.view().linking(hub))
        {
            report.add(not_new(planned.view()));
        }
        let named = planned.view().cert_project();
        if additions
            .cert_project
            .is_some_and(|id| named.get().is_some_and(|it| it != id))
        {
            report.add(other_project(named));
        }
        Ok(planned)
    }

    fn from_tree(path: PathBuf, tree: &Node, additions: &Additions) -> PlannedCi {
        let tree = additions.applied_to(tree);
        let new = Some(to_config_text(&tree));
        PlannedCi {
            path,
            tree,
            old: None,
            new,
        }
    }

    fn from_file(
        file: ConfigFile,
        additions: &Additions,
        sources: &Sources,
    ) -> Result<PlannedCi, Finding> {
        let tree = additions.applied_to(&file.tree);
        let mut new = None;
        if tree != file.tree {
            new = Some(edited(&file, &tree, sources).ok_or_else(|| cannot_edit(&file, sources))?);
        }
        Ok(PlannedCi {
            path: file.original.path,
            tree,
            old: Some(file.original.bytes),
            new,
        })
    }

    /// Whether the package has the file, or will have it.
    pub fn has_file(&self) -> bool {
        self.old.is_some() || self.new.is_some()
    }

    pub fn view(&self) -> CiFile<'_> {
        CiFile::of(&self.tree)
    }

    /// The file's path, if the pull request may need it. When the checkout has the release already,
    /// an earlier run may have changed the file.
    pub fn path_to_commit(&self, is_released: bool) -> Option<&Path> {
        let may_be_changed = self.new.is_some() || (is_released && self.old.is_some());
        may_be_changed.then_some(&self.path)
    }

    pub fn plan<'a>(&'a self, changes: &mut Changes<'a>) {
        if let Some(new) = &self.new {
            changes.edit(self.path.clone(), self.old.as_deref(), new);
        }
    }
}

/// What the settings add to a `ci.yaml`.
struct Additions<'a> {
    reviewers: Vec<String>,
    cert_project: Option<&'a str>,
    /// Whether to write out the `semver-mode` that OperatorHub.io assumes only if there is no file.
    states_mode: bool,
}

impl<'a> Additions<'a> {
    fn of(settings: &'a Submit, hub: Hub) -> Result<Additions<'a>, Finding> {
        Ok(Additions {
            reviewers: reviewers(settings)?,
            states_mode: false,
            cert_project: cert_project(settings)?.filter(|_| hub.certifies()),
        })
    }

    fn is_empty(&self) -> bool {
        self.reviewers.is_empty() && self.cert_project.is_none()
    }

    fn applied_to(&self, tree: &Node) -> Node {
        let mut tree = CiFile::of(tree).with_reviewers(&self.reviewers);
        if let Some(id) = self.cert_project {
            tree = CiFile::of(&tree).with_cert_project(id);
        }
        if self.states_mode {
            tree = CiFile::of(&tree).with_semver_mode();
        }
        tree
    }
}

fn cert_project(settings: &Submit) -> Result<Option<&str>, Finding> {
    let Some(id) = settings.cert_project_id.as_deref() else {
        return Ok(None);
    };
    if id.is_empty() || id.contains(|c: char| !c.is_ascii_alphanumeric() && c != '-') {
        let cause = format!("`{id}` is not the ID of a certification project");
        let fix = "give `--cert-project-id` or `submit.certProjectId` the ID that Red Hat Partner Connect shows";
        return Err(Code::SubmissionUnclear.at(Pos::NONE, cause).help(fix));
    }
    Ok(Some(id))
}

/// Returns the reviewers' GitHub logins, validated and without a leading `@`.
fn reviewers(settings: &Submit) -> Result<Vec<String>, Finding> {
    let mut names = Vec::new();
    for written in &settings.reviewers {
        let name = written.trim_start_matches('@');
        if name.is_empty() || name.contains(|c: char| c == '@' || !c.is_ascii_graphic()) {
            let cause = format!("reviewer `{written}` is not a GitHub user's name");
            let fix = "give `--reviewer` or `submit.reviewers` a login, such as `octocat`";
            return Err(Code::SubmissionUnclear.at(Pos::NONE, cause).help(fix));
        }
        names.push(name.to_owned());
    }
    Ok(names)
}

/// Edits the file's text to match `tree`. `None` if that would lose a comment or parse differently.
fn edited(file: &ConfigFile, tree: &Node, sources: &Sources) -> Option<Vec<u8>> {
    let start = file.original.start;
    let old = sources.text_from(start);
    let root = yaml::parse_stream(old, start).ok()?.documents.pop()?;
    let replacement = edit::Editor::new(old).edit(root.pos.offset_from(start)?, &root, tree)?;
    let new = edit::apply(old, vec![replacement])?;

    let read_back = yaml::parse_stream(&new, Pos::NONE).ok()?.documents;
    if read_back != std::slice::from_ref(tree) || !edit::lost_comments(old, &new).is_empty() {
        return None;
    }
    Some([file.original.prefix(sources)?, new.as_bytes()].concat())
}

/// Returns the checkout's OpenShift catalog versions on which the bundle can be installed.
fn catalogs_for(bundle: &Bundle, checkout: &Checkout) -> Vec<OpenShiftVersion> {
    let mut catalogs = checkout.catalogs.clone();
    catalogs.retain(|it| bundle.exclusion_from(*it).is_none());
    catalogs
}

fn no_catalogs(bundle: &Bundle, checkout: &Checkout) -> Finding {
    if checkout.catalogs.is_empty() {
        let cause = "the checkout has no folder such as `catalogs/v4.18`, so a template has no \
                     catalog to feed";
        let fix =
            "check `catalogs/` out too, or start the package with `--start-with replaces-mode`";
        return Code::SubmissionUnclear.at(Pos::NONE, cause).help(fix);
    }
    let cause = "the bundle supports no OpenShift version that has a folder in `catalogs/`";
    Code::SubmissionUnclear
        .at(bundle.metadata.openshift_versions(), cause)
        .help(
            "widen `com.redhat.openshift.versions`, lower `minKubeVersion`, or update the checkout",
        )
}

fn no_templates_on(hub: Hub) -> Finding {
    let cause = format!("the package is to start on a catalog template, and {hub} has none");
    let fix = "start it with `--start-with replaces-mode` or `semver-mode`, or set \
               `submit.startWith` to one of those in a variant for this hub";
    Code::SubmissionUnclear.at(Pos::NONE, cause).help(fix)
}

fn not_new(ci: CiFile) -> Finding {
    let cause = "`--start-with` and `submit.startWith` are for a new package, and this one \
                 already uses another mode";
    Code::SettingUnused
        .at(ci, cause)
        .help("remove the setting; to switch, change `ci.yaml` in a pull request of its own")
}

fn other_project(named: Text) -> Finding {
    let cause = "`--cert-project-id` and `submit.certProjectId` are not used, as the package \
                 belongs to another project";
    Code::SettingUnused
        .at(named, cause)
        .help("correct the setting; to switch, change `ci.yaml` in a pull request of its own")
}

fn cannot_edit(file: &ConfigFile, sources: &Sources) -> Finding {
    let cause =
        "what the submission needs cannot be added to this file without changing more in it";
    let remedy = match file.original.prefix(sources) {
        Some(_) => edit::remedy(sources.text_from(file.original.start)),
        None => "save it as UTF-8",
    };
    let fix = format!("add the reviewers, the project or the `updateGraph` by hand, or {remedy}");
    Code::Uneditable
        .at(CiFile::of(&file.tree).reviewers(), cause)
        .help(fix)
}
