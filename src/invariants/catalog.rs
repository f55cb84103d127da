//! A fuzz target for the parsers of catalog files: blobs, catalog templates and `.indexignore`.

use std::path::Path;

use super::{assert_printable, report_on};
use crate::check::catalog::{check_package, check_package_of_template};
use crate::finding::{Outcome, Report};
use crate::model::catalog::print::Printable;
use crate::model::catalog::template::semver::{DescriptionAndIcon, SemverTemplate};
use crate::model::catalog::template::substitutes::SubstitutesTemplate;
use crate::model::catalog::template::{Images, Template, TemplateKind, read_template};
use crate::model::catalog::{Blob, decode::decode, group_by_package};
use crate::model::view::Text;
use crate::store::catalog::{indexignore, stream};
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

/// Checks that parsing any text as catalog blobs, a template or `.indexignore` does not panic.
pub fn catalog(text: &str) {
    for read in [blobs, template] {
        let (mut report, start) = report_on(text);
        let outcome = read(start, &mut report);
        report.settle(outcome);
        assert_printable(&report);
    }

    // Try only the first line as an `.indexignore` pattern, because compiling patterns is slow.
    let line = text.lines().next().unwrap_or_default();
    if let Some(pattern) = indexignore::parse_pattern(line) {
        pattern.matched_path_or_any_parents(Path::new("a/b.yaml"), false);
    }
}

/// Parses and validates catalog blobs, and asserts that each blob prints as valid JSON.
fn blobs(start: Pos, report: &mut Report) -> Outcome<()> {
    let text = report.sources.text_from(start).to_owned();
    let mut blobs = Vec::new();
    for piece in stream::split(&text, start)? {
        let mut warnings = Vec::new();
        blobs.push(piece.parse(&mut warnings)?);
        report.extend(warnings);
    }

    for blob in &mut blobs {
        report.extend(decode(blob));
        let json = Printable::Written(blob.clone()).to_json();
        let read = serde_json::from_str::<serde::de::IgnoredAny>(&json);
        assert!(read.is_ok(), "{json}");
    }
    for package in group_by_package(blobs.iter().map(Blob::of)).values() {
        report.extend(check_package(package));
    }
    Ok(())
}

fn template(start: Pos, report: &mut Report) -> Outcome<()> {
    let (kind, tree) = read_template(start, report)?;
    match kind {
        TemplateKind::Basic => Ok(()),
        TemplateKind::Semver => semver(&tree),
        TemplateKind::Substitutes => substitutes(&tree),
    }
}

/// Asserts that the channels generated from a semver catalog template pass validation.
fn semver(tree: &Node) -> Outcome<()> {
    let template = SemverTemplate::of(tree);
    let images = releases_of(&template.images()?);
    let plan = template.plan(&images)?;

    let declaration = plan.declaration(DescriptionAndIcon::default());
    let blobs = plan.channels.iter().chain([&declaration]);
    for package in group_by_package(blobs.map(Blob::of)).values() {
        let findings = check_package_of_template(package);
        assert!(findings.is_empty(), "{findings:?}");
    }
    Ok(())
}

fn substitutes(tree: &Node) -> Outcome<()> {
    let template = SubstitutesTemplate::of(tree);
    let images = releases_of(&template.images()?);
    let entries = Template::of(tree).entries();
    let mut blobs: Vec<Node> = entries.iter().map(Node::from).collect();
    for substitution in template.substitutions() {
        let rebuild = images.release(substitution.image())?;
        for blob in &mut blobs {
            substitution.apply(rebuild, blob);
        }
        substitution.check_is_newer(rebuild, entries.iter().filter_map(Blob::as_release))?;
    }
    Ok(())
}

/// Builds a fake bundle blob for each image name, using the image's tag as the bundle's version.
fn releases_of(names: &[Text]) -> Images {
    let mut images = Images::default();
    for name in names {
        let Some((_, version)) = name.or_empty().rsplit_once(':') else {
            continue;
        };
        let value = map! { "packageName": "a", "version": version };
        let release = map! {
            "schema": "olm.bundle",
            "name": format!("a.v{version}"),
            "package": "a",
            "image": name.or_empty(),
            "properties": vec![map! { "type": "olm.package", "value": value }],
        };
        images.insert(*name, release);
    }
    images
}
