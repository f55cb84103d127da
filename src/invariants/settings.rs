//! A fuzz target for the parsers of configuration: `bundlesmith.yaml`, `--set`, patches, the image
//! lock file, and the config files of an OperatorHub repository.

use super::{assert_printable, first_document, report_on, split_input};
use crate::check::operatorhub::repository::{form, waivers};
use crate::finding::fix::{Heading, with_changes};
use crate::finding::{Code, Outcome, Report};
use crate::model::kube::patch::{Change, Deletions, Renaming};
use crate::model::kube::{self, Object};
use crate::model::olm::images::lock;
use crate::model::operatorhub::ci::{self, CiFile};
use crate::model::operatorhub::hub::Hub;
use crate::model::operatorhub::release_config::{self, ReleaseConfig};
use crate::model::operatorhub::repository_config as repository;
use crate::project::config::{Assignment, Config, Settings, changes};
use crate::text::source::Pos;
use crate::text::yaml::{self, Node};

const DEPLOYMENT: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: a, labels: {a: b}, finalizers: [a, b]}
spec:
  template:
    spec:
      volumes: [{name: a, emptyDir: {}}]
      containers:
      - {name: a, args: [a], env: [{name: A}, {name: B}], ports: [{containerPort: 1}]}
      - {name: b}
";

/// Checks that parsing any text as each kind of config file does not panic. Text after the last
/// `---` line is used as a `--set` argument, and as the object to patch.
pub fn settings(text: &str) {
    let (file, rest) = split_input(text);
    for read in [config, fix, patch, image_lock, operatorhub_files] {
        let (mut report, start) = report_on(file);
        let outcome = read(start, rest, &mut report);
        report.settle(outcome);
        assert_printable(&report);
    }
}

fn config(start: Pos, flag: &str, report: &mut Report) -> Outcome<()> {
    let file = Config::parse(start, &report.sources)?;
    let assignments = Vec::from_iter(flag.trim_end().parse::<Assignment>());
    let settings = Settings::new(file, &assignments)?;
    settings.config(None).policy();
    for name in settings.variant_names() {
        assert_ne!(settings.pos_of(name), Pos::NONE, "{name:?}");
        settings.config(Some(name)).policy();
    }
    Ok(())
}

/// Asserts that valid settings are still valid after a fix is added to them.
fn fix(start: Pos, _: &str, report: &mut Report) -> Outcome<()> {
    let old = report.sources.text_from(start);
    let changes = [
        changes::describe_from_schemas(),
        changes::remove_volume("a", "b"),
    ];
    let heading = Heading {
        variant: None,
        code: Some(Code::SecretMissing),
    };
    let new = with_changes(old, heading, &changes);
    Config::parse(start, &report.sources)?;
    if let Some(new) = new {
        let (edited, start) = report_on(&new);
        let config = Config::parse(start, &edited.sources);
        assert!(
            config.is_ok_and(|it| it.csv.describe_from_schemas),
            "{new:?}"
        );
    }
    Ok(())
}

/// Applies the input as a patch, and asserts that the result survives writing and re-reading.
fn patch(start: Pos, object: &str, report: &mut Report) -> Outcome<()> {
    let document = kube::read_tree(start, &report.sources)?;
    let change = Change::parse(document, Renaming::default())?;
    let own = first_document(object).filter(Node::is_map);
    let object = Object::new(own.or_else(|| first_document(DEPLOYMENT)).unwrap());
    if let Some(patched) = change.apply(&object, &mut Deletions::default())? {
        super::round_trip(&patched);
    }
    Ok(())
}

/// Asserts that an image lock file's entries are unchanged by writing and re-reading them.
fn image_lock(start: Pos, _: &str, report: &mut Report) -> Outcome<()> {
    let entries = lock::read(&kube::read_tree(start, &report.sources)?)?;
    let written = first_document(&lock::text_of(&entries)).unwrap();
    assert_eq!(lock::read(&written).ok(), Some(entries));
    Ok(())
}

/// Parses OperatorHub's config files, and asserts that adding a reviewer twice lists them once.
fn operatorhub_files(start: Pos, _: &str, report: &mut Report) -> Outcome<()> {
    let tree = kube::read_tree(start, &report.sources)?;
    let mut findings = Vec::new();
    form::check(&tree, ci::FILE, &ci::FORM, &mut findings);
    if findings.is_empty() {
        let names = ["a".to_owned()];
        let once = CiFile::of(&tree).with_reviewers(&names);
        assert!(!CiFile::of(&once).reviewers().is_empty());
        let twice = CiFile::of(&once).with_reviewers(&names);
        assert_eq!(yaml::write(&twice), yaml::write(&once));
    }
    CiFile::of(&tree).linking(Hub::Community);
    CiFile::of(&tree).linking(Hub::OperatorHubIo);

    let name = release_config::FILE;
    form::check(&tree, name, &release_config::FORM, &mut findings);
    ReleaseConfig::of(&tree).channels();
    report.extend(findings);
    waivers::waived_in_config(repository::RepositoryConfig::of(&tree), "a", report);
    Ok(())
}
