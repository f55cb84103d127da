//! Files in `manifests/` that a run does not generate.

use std::collections::HashSet;
use std::path::Path;

use super::compare;
use crate::disk;
use crate::finding::{Code, Report, say};
use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{self, MANIFESTS};
use crate::model::olm::metadata::BUILDER_ANNOTATION;
use crate::model::olm::{self};
use crate::project::config::Config;
use crate::store::bundle::folder;
use crate::text::source::Pos;
use crate::text::yaml;

/// Returns those to remove, as paths within the bundle, and reports the others.
pub fn to_prune(
    output_dir: &Path,
    bundle: &Bundle,
    package: &str,
    config: &Config,
    report: &mut Report,
) -> Vec<String> {
    let on_disk = compare::manifests_on_disk(output_dir);
    let mut wanted = HashSet::from([layout::csv_path(package)]);
    let mut may_prune = config.prune;
    for name in &config.keep {
        let path = format!("{MANIFESTS}/{}", disk::name_of(name));
        if on_disk.binary_search(&path).is_err() {
            report.add(say::keep_unused(config.pos("keep"), name.display()));
            // The file that a mistyped entry was meant for would go.
            may_prune = false;
        }
        wanted.insert(path);
    }
    let mut stale = on_disk;
    stale.retain(|path| {
        !bundle.files.contains_key(path) && !wanted.contains(path) && !folder::is_stray(path)
    });
    if stale.is_empty() {
        return stale;
    }

    // A file that is read, or that is written through a link or under another spelling, is still in use.
    let read = report
        .sources
        .names()
        .map(|name| Path::new(name).to_owned());
    let written = bundle
        .files
        .keys()
        .chain(&wanted)
        .map(|path| output_dir.join(path));
    let in_use: HashSet<_> = read
        .chain(written)
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let mut pruned = Vec::new();
    for path in stale {
        let file = output_dir.join(&path);
        if file.canonicalize().is_ok_and(|real| in_use.contains(&real)) {
            continue;
        }
        let is_ours = could_be_generated(&file);
        if is_ours && may_prune {
            pruned.push(path);
            continue;
        }
        let shown = file.to_string_lossy();
        let pos = report.sources.mention(&*shown);
        report.add(if is_ours {
            say::stale_manifest(pos, shown)
        } else {
            let cause = format!(
                "`{shown}` is not generated and is never pruned, but it is part of the bundle"
            );
            Code::StaleManifest
                .at(pos, cause)
                .help("remove it, or list it under `keep` in `bundlesmith.yaml`")
        });
    }
    pruned
}

/// Whether a file is as we write one: a single object under its own name, with no namespace and no comment.
fn could_be_generated(file: &Path) -> bool {
    let Some(text) = disk::text(file).filter(|_| !file.is_symlink()) else {
        return false;
    };
    let Ok(parsed) = yaml::parse(&text, Pos::NONE) else {
        return false;
    };
    let Ok([node]) = <[_; 1]>::try_from(parsed.documents) else {
        return false;
    };
    let is_bare = !text.starts_with("---")
        && yaml::split(&text).len() == 1
        && yaml::comments(&text).is_empty();
    let object = Object::new(node);
    let name = disk::name_of(file);
    let fits = if object.kind == Kind::Csv {
        // A base has no builder.
        name.ends_with(".clusterserviceversion.yaml")
            && !object.annotation(BUILDER_ANNOTATION).is_null()
    } else {
        olm::scope_of(object.kind_name()).is_some()
            && object.namespace().is_empty()
            && name == layout::file_name(&object)
    };
    is_bare && fits
}
