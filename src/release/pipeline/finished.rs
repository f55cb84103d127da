//! Turns a generated bundle into the files that are published, and validates them.

use std::collections::{BTreeSet, HashSet};

use super::archive::Published;
use crate::finding::{Code, Denied, Finding, Outcome, Policy, Report, list};
use crate::generate::Task;
use crate::generate::output::plan::Plan;
use crate::inspect::changed_fields::Fields;
use crate::model::kube::Object;
use crate::model::olm::bundle::{Bundle, Files};
use crate::model::olm::written::{without_builder, without_created_at};
use crate::release::leaks;
use crate::store::bundle::folder::{self, is_stray};
use crate::store::bundle::load::{self, Purpose};
use crate::text::secret::without_secrets;
use crate::text::source::Pos;
use crate::{check, disk};

const MAX_DESCRIBED_FILES: usize = 5;

/// Returns the plan for the bundle's folder, and the bundle that this folder will then hold. If the
/// release is `published`, both have the published bytes.
pub fn finish<'a>(
    task: &Task<'a>,
    generated: &mut Bundle,
    published: Option<&Published>,
    report: &mut Report,
) -> Outcome<(Plan<'a>, Bundle)> {
    // A file left from another version would be published for good, and only from this checkout.
    report.policy.fall_back_on(Policy {
        deny: vec![Denied::Code(Code::StaleManifest)],
        ..Policy::default()
    });
    let mut plan = task.plan(generated, report)?;
    plan.files.append(&mut generated.files);

    let folder = &task.destination.folder;
    let mut files = Files::new();
    if disk::is_folder(folder) {
        files = folder::read(folder, Purpose::Publish, report)?;
    }
    files.retain(|path, _| !plan.removed.contains(path));
    files.extend(plan.files.clone());

    if let Some(published) = published {
        check_same_content(generated, &files, &published.bundle)?;
        files.extend(published.bundle.files.clone());
        for (path, content) in &mut plan.files {
            content.clone_from(&files[path]);
        }
    }

    let finished = load::parse(&folder.to_string_lossy(), files, Purpose::Publish, report)?;
    validate(generated, &finished, report);
    Ok((plan, finished))
}

/// Validates the generated objects and not the parsed ones, since only they know the author's lines.
fn validate(generated: &mut Bundle, finished: &Bundle, report: &mut Report) {
    let identity = |object: &Object| (object.kind_name().to_owned(), object.name().to_owned());
    let known: HashSet<_> = generated.manifests.iter().map(identity).collect();
    let kept = finished
        .manifests
        .iter()
        .filter(|it| !known.contains(&identity(it)));
    generated.manifests.extend(kept.cloned());
    generated.files.clone_from(&finished.files);

    let metadata = &mut generated.metadata;
    metadata
        .properties
        .clone_from(&finished.metadata.properties);
    if metadata.dependencies.is_empty() {
        metadata
            .dependencies
            .clone_from(&finished.metadata.dependencies);
    }

    leaks::deny_before_publishing(report);
    report.extend(check::default(generated));
    report.extend(check::runtime::images::malformed_anywhere(generated));
    report.extend(check::operatorhub::placeholders::scaffold_images(generated));
    leaks::scan_files_for_keys(finished, report);
}

fn check_same_content(
    generated: &Bundle,
    files: &Files,
    published: &Bundle,
) -> Result<(), Finding> {
    let name = generated.csv().name();
    let origin = &published.origin;
    if published.csv().name() != name {
        let cause = format!(
            "`{origin}` holds `{}`, and cannot also hold `{name}`",
            published.csv().name()
        );
        let fix = "give each release a place of its own, with `{version}` in `release.bundleImage`";
        return Err(Code::AlreadyReleased.at(Pos::NONE, cause).help(fix));
    }

    let mut paths: BTreeSet<_> = files.keys().chain(published.files.keys()).collect();
    paths.retain(|path| !is_stray(path) && essence(files, path) != essence(&published.files, path));
    if paths.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "`{name}` is published as `{origin}`, and differs in {}",
        list(&paths)
    );
    let fix = "raise the version, since a release cannot be changed; to finish that release, run \
               it with the manifests, settings and flags that it was made from; if it is a \
               submission that was never merged, delete that folder";
    let mut finding = Code::AlreadyReleased.at(Pos::NONE, cause).help(fix);
    for path in paths.into_iter().take(MAX_DESCRIBED_FILES) {
        if let Some(fields) = changed_fields(path, &published.files, files) {
            finding = finding.note(Pos::NONE, format!("`{path}` differs in {fields}"));
        }
    }
    Err(finding)
}

/// Lists the fields that differ. `None` if the file is new or gone, or differs only in its layout.
fn changed_fields(path: &str, old: &Files, new: &Files) -> Option<String> {
    let fields = Fields::between(old.get(path)?, new.get(path)?).paths;
    let shown = fields.iter().map(|field| without_secrets(field));
    (!fields.is_empty()).then(|| list(shown))
}

/// A file's text without what depends on when, by which tool and on which system it was written.
fn essence(files: &Files, path: &str) -> Option<String> {
    let text = String::from_utf8_lossy(files.get(path)?).replace("\r\n", "\n");
    Some(without_created_at(&without_builder(&text)))
}
