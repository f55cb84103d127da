//! Applies the `parameters` and `removeVolumes` settings to the input objects.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::finding::common::setting_unused;
use crate::finding::{Code, Finding};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::{Kind, Object, ObjectView};
use crate::project::config::Config;
use crate::text::source::Pos;

/// Applies the entries of `parameters` in their order, and reports each that no longer fits.
pub fn rewrite(objects: &mut [Object], config: &Config, findings: &mut Vec<Finding>) {
    if config.parameters.is_empty() {
        return;
    }
    let mut indexes: HashMap<_, Vec<_>> = HashMap::new();
    for (index, object) in objects.iter().enumerate() {
        let key = (object.kind, object.name().to_owned());
        indexes.entry(key).or_default().push(index);
    }

    for (number, entry) in without_repeats(&config.parameters) {
        let pos = config.item_pos("parameters", number);
        let rewrite = match entry.rewrite() {
            Ok(rewrite) => rewrite,
            Err(fix) => {
                let cause = "the keys of this entry of `parameters` do not fit together";
                findings.push(Code::ConfigInvalid.at(pos, cause).help(fix));
                continue;
            }
        };

        let (kind, name) = entry.owner();
        let mut is_used = false;
        for &index in indexes.get(&(kind, name.to_owned())).into_iter().flatten() {
            is_used |= objects[index].rewrite_parameters(&|it| entry.chooses(it), rewrite, pos);
        }
        if !is_used {
            let cause = format!("this entry of `parameters` finds no {entry}");
            let fix = "see what changed in the input, and correct or remove the entry";
            findings.push(Code::SettingUnused.at(pos, cause).help(fix));
        }
    }
}

/// Removes each volume in `removeVolumes`, with its mounts.
pub fn remove_volumes(objects: &mut [Object], config: &Config, findings: &mut Vec<Finding>) {
    for (number, entry) in without_repeats(&config.remove_volumes) {
        let (owner, volume) = match entry.split_once('/') {
            Some((deployment, volume)) => (Some(deployment), volume),
            None => (None, entry.as_str()),
        };
        let pos = config.item_pos("removeVolumes", number);
        let mut is_used = false;
        for object in objects.iter_mut().filter(|it| it.kind == Kind::Deployment) {
            if owner.is_none_or(|name| name == object.name()) {
                findings.extend(still_needed(Deployment::assume(object), volume, pos));
                is_used |= object.edit_pod().remove_volume(volume);
            }
        }
        if !is_used {
            findings.push(setting_unused(pos, "removeVolumes", entry, "volume"));
        }
    }
}

/// Numbers the entries, and skips repeats: a variant and the shared settings may have the same fix.
fn without_repeats<T: Eq + Hash>(entries: &[T]) -> impl Iterator<Item = (usize, &T)> {
    let mut seen = HashSet::new();
    let numbered = entries.iter().enumerate();
    numbered.filter(move |(_, entry)| seen.insert(*entry))
}

/// Reports a parameter that names a path in a volume which is about to be removed.
fn still_needed(deployment: Deployment, volume: &str, setting: Pos) -> Option<Finding> {
    let mut containers = deployment
        .pod()
        .located_containers(deployment.name())
        .into_iter();
    let parameter = containers.find_map(|located| {
        let mut mounts = located.container.mounts().iter();
        let path = mounts
            .find(|mount| mount.name() == volume)?
            .path()
            .or_empty();
        located
            .parameters()
            .into_iter()
            .find(|it| it.is_under(path))
    })?;
    let cause =
        format!("{parameter} names a path in volume `{volume}`, which `removeVolumes` removes");
    let finding = Code::SettingDoubtful
        .at(parameter, cause)
        .note(setting, "the entry is here");
    Some(finding.help("remove the parameter too, or keep the volume"))
}
