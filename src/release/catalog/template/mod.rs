//! `catalog template`: renders a catalog from a template and the bundle images that it lists.

mod sources;

pub use sources::{BundleSources, LocalBundle};

use crate::check::catalog::{check_package, check_versions_have_own_names};
use crate::finding::{Outcome, Report};
use crate::model::catalog::print::{self, Printable};
use crate::model::catalog::template::semver::SemverTemplate;
use crate::model::catalog::template::substitutes::SubstitutesTemplate;
use crate::model::catalog::template::{Template, TemplateKind, read_template};
use crate::model::catalog::{Blob, BundleBlob, QUOTING, group_by_package};
use crate::release::leaks;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Renders the template whose text begins at `start` into catalog blobs, sorted as opm sorts them.
pub fn render(start: Pos, bundles: &BundleSources, report: &mut Report) -> Outcome<Vec<Printable>> {
    report.sources.restrict(start, QUOTING);
    let (kind, tree) = read_template(start, report)?;
    let mut blobs = match kind {
        TemplateKind::Basic => render_basic(&tree, bundles, report)?,
        TemplateKind::Semver => render_semver(&tree, bundles, report)?,
        TemplateKind::Substitutes => render_substitutes(&tree, bundles, report)?,
    };
    let releases = blobs.iter().filter_map(|it| it.blob().as_release());
    leaks::check_bundle_blobs(&Vec::from_iter(releases), report)?;

    // Like opm, drop any blob that has one of OLM's schemas but names no package.
    blobs.retain(|it| it.blob().schema().is_none() || !it.blob().package().is_empty());
    print::sort(&mut blobs);
    Ok(blobs)
}

fn render_basic(
    tree: &Node,
    bundles: &BundleSources,
    report: &mut Report,
) -> Outcome<Vec<Printable>> {
    let entries = Template::of(tree).entries();
    let releases = entries.iter().filter_map(Blob::as_release);
    let names: Vec<_> = releases.map(BundleBlob::image).collect();
    let gathered = bundles.gather(&names, report)?;
    check_names(gathered.images.releases(), report)?;

    let mut blobs = Vec::new();
    for entry in entries {
        blobs.push(match entry.as_release() {
            Some(release) => Printable::Rendered(gathered.images.release(release.image())?.into()),
            None => Printable::Written(entry.into()),
        });
    }
    Ok(blobs)
}

fn render_semver(
    tree: &Node,
    bundles: &BundleSources,
    report: &mut Report,
) -> Outcome<Vec<Printable>> {
    let template = SemverTemplate::of(tree);
    let gathered = bundles.gather(&template.images()?, report)?;
    check_names(gathered.images.releases(), report)?;
    let plan = template.plan(&gathered.images)?;
    let looks = bundles.looks_of(plan.head, &gathered, report)?;

    let mut blobs = vec![Printable::Written(plan.declaration(looks))];
    blobs.extend(plan.channels.into_iter().map(Printable::Written));
    blobs.extend(gathered.images.into_releases().map(Printable::Rendered));
    Ok(blobs)
}

fn render_substitutes(
    tree: &Node,
    bundles: &BundleSources,
    report: &mut Report,
) -> Outcome<Vec<Printable>> {
    let template = SubstitutesTemplate::of(tree);
    let names = template.images()?;
    let entries = Template::of(tree).entries().iter();
    let mut blobs: Vec<_> = entries.map(|it| Printable::Written(it.into())).collect();
    check_is_valid(&blobs, report)?;

    let gathered = bundles.gather(&names, report)?;
    let written = blobs.iter().filter_map(|it| it.blob().as_release());
    check_names(written.chain(gathered.images.releases()), report)?;
    for substitution in template.substitutions() {
        let rebuild = gathered.images.release(substitution.image())?;
        let releases = blobs.iter().filter_map(|it| it.blob().as_release());
        substitution.check_is_newer(rebuild, releases)?;
        for blob in &mut blobs {
            if let Printable::Written(node) = blob {
                substitution.apply(rebuild, node);
            }
        }
        blobs.push(Printable::Rendered(rebuild.into()));
    }
    check_is_valid(&blobs, report)?;
    Ok(blobs)
}

/// Fails if two versions have one CSV name, which no upgrade edge could tell apart.
fn check_names<'a>(
    releases: impl Iterator<Item = BundleBlob<'a>>,
    report: &mut Report,
) -> Outcome<()> {
    report.extend(check_versions_have_own_names(releases));
    report.stop_on_errors()
}

fn check_is_valid(blobs: &[Printable], report: &mut Report) -> Outcome<()> {
    for package in group_by_package(blobs.iter().map(Printable::blob)).values() {
        report.extend(check_package(package));
    }
    report.stop_on_errors()
}
