//! Replays the steps that select their resources: patches and replacements.

use std::path::Path;

use super::files::{Files, weight};
use crate::model::kube::Object;
use crate::model::kube::patch::{Change, Renaming};
use crate::model::kustomize::{PatchEntry, Replacement, Resource, Selection, objects_in};
use crate::model::view::Text;
use crate::project::config::Target;
use crate::text::source::Quoting;
use crate::text::yaml::Node;

/// Replays an item of `patchesStrategicMerge`. Returns `None` if the budget is used up.
pub fn merge(
    entry: Text,
    folder: &Path,
    files: &mut Files,
    resources: &mut Vec<Resource>,
) -> Option<()> {
    let documents = if entry.or_empty().contains(['\n', '{']) {
        files.inline_documents(entry)
    } else {
        files.documents(&folder.join(entry.or_empty()))
    };
    for document in objects_in(documents) {
        apply(document, None, Renaming::default(), files, resources)?;
    }
    Some(())
}

/// Replays an item of `patches` or `patchesJson6902`. Returns `None` if the budget is used up.
pub fn patch(
    entry: PatchEntry,
    folder: &Path,
    files: &mut Files,
    resources: &mut Vec<Resource>,
) -> Option<()> {
    let documents = match entry.path().non_empty() {
        Some(path) => files.documents(&folder.join(path)),
        None => files.inline_documents(entry.text()),
    };
    let target = entry.target().if_set().and_then(target_of);
    let renaming = Renaming {
        name: entry.allows_name_change().is_true(),
        kind: entry.allows_kind_change().is_true(),
    };
    for document in objects_in(documents) {
        apply(document, target.as_ref(), renaming, files, resources)?;
    }
    Some(())
}

fn apply(
    document: Node,
    target: Option<&Target>,
    renaming: Renaming,
    files: &mut Files,
    resources: &mut Vec<Resource>,
) -> Option<()> {
    let patch = Object::new(document);
    let named = Target::named_by(&patch);
    if target.unwrap_or(&named).may_be_a_secret() {
        files.sources.restrict(patch.node.pos, Quoting::Nothing);
    }
    let selected = match target {
        Some(target) => indices_of(resources, |it| is_patch_target(target, it)),
        None => named_by(&patch, &named, resources),
    };

    files.spend(size_of_val(&resources[..]))?;
    let change = Change::parse(patch.node, renaming);
    for index in selected.into_iter().rev() {
        let resource = &mut resources[index];
        match &change {
            Ok(change) if resource.patch(change) => files.spend(weight(&resource.object.node))?,
            Ok(_) => drop(resources.remove(index)),
            Err(_) => resource.miss_patch(),
        }
    }
    Some(())
}

/// Whether a patch's target selects a resource, by its first or its current name and namespace.
fn is_patch_target(target: &Target, resource: &Resource) -> bool {
    let current = &resource.object;
    let first = resource.former.first().unwrap_or(current);
    target.matches(current, first.name()) || target.matches(first, current.name())
}

/// Returns the index of the one resource that a patch without a target names, if there is one.
fn named_by(patch: &Object, named: &Target, resources: &[Resource]) -> Vec<usize> {
    let mut indices = indices_of(resources, |it| ever_matched(named, it));
    if indices.len() > 1 {
        let is_there = |object: &Object| object.namespace() == patch.namespace();
        indices.retain(|&index| resources[index].identities().any(is_there));
    }
    if indices.len() > 1 || patch.name().is_empty() {
        indices.clear();
    }
    indices
}

/// Replays an item of `replacements`. Returns `None` if the budget is used up.
pub fn replace(
    entry: Replacement,
    folder: &Path,
    files: &mut Files,
    resources: &mut [Resource],
) -> Option<()> {
    let Some(path) = entry.path().non_empty() else {
        return copy_value(entry, files, resources);
    };
    // The file holds one replacement, or a list of them.
    for document in files.documents(&folder.join(path)) {
        for node in document.items().iter().chain([&document]) {
            copy_value(Replacement::of(node), files, resources)?;
        }
    }
    Some(())
}

fn copy_value(entry: Replacement, files: &mut Files, resources: &mut [Resource]) -> Option<()> {
    let source = only_selected(entry.source(), resources);
    let copied = source.and_then(|source| entry.value_in(source));
    let value = copied.unwrap_or_else(|| entry.source_value().into());
    let size = weight(&value);

    for target in entry.targets() {
        let Some(select) = target.select().if_set().and_then(target_of) else {
            continue;
        };
        if select.may_be_a_secret() && entry.source_value().is_set() {
            files.sources.restrict(entry.pos(), Quoting::Nothing);
        }
        let rejects: Vec<_> = target.reject().iter().filter_map(target_of).collect();
        files.spend(size_of_val(resources) * (rejects.len() + 1))?;
        for resource in resources.iter_mut() {
            let is_rejected = rejects.iter().any(|it| ever_matched(it, resource));
            if !is_rejected && ever_matched(&select, resource) {
                target.write(&value, resource, || files.spend(size).is_some());
            }
        }
    }
    Some(())
}

/// Returns the source of a replacement or a var, unless none or several are selected.
pub fn only_selected<'a>(selection: Selection, resources: &'a [Resource]) -> Option<&'a Resource> {
    let target = target_of(selection.if_set()?)?;
    match indices_of(resources, |it| ever_matched(&target, it))[..] {
        [index] => Some(&resources[index]),
        _ => None,
    }
}

fn target_of(selection: Selection) -> Option<Target> {
    serde_json::from_str(&selection.criteria().to_json()).ok()
}

fn ever_matched(target: &Target, resource: &Resource) -> bool {
    let mut identities = resource.identities();
    identities.any(|object| target.matches(object, object.name()))
}

fn indices_of(resources: &[Resource], is_wanted: impl Fn(&Resource) -> bool) -> Vec<usize> {
    let indices = 0..resources.len();
    indices.filter(|&it| is_wanted(&resources[it])).collect()
}
