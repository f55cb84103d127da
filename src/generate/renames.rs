//! Objects that a patch has renamed or moved. References follow them, as under kustomize.

use std::collections::{HashMap, HashSet};

use crate::check::runtime::namespaces::Host;
use crate::finding::{Code, Finding};
use crate::model::kube::Object;
use crate::model::kube::patch::references::Identity;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::parameter::{LocatedContainer, Parameter};

/// The kinds whose name a program may be told, to look the object up itself.
const TOLD_KINDS: [&str; 4] = ["ConfigMap", "Secret", "Service", "ServiceAccount"];

/// What one object was called before the patches, and after them.
struct History {
    old: Identity,
    new: Identity,
}

/// By the kind and the old name.
struct Histories(HashMap<(String, String), Vec<History>>);

/// `old` has each object's identity from before the patches.
pub fn follow(objects: &mut [Object], old: &[Identity]) -> Vec<Finding> {
    let new: Vec<_> = objects.iter().map(Object::identity).collect();
    if new == old {
        return Vec::new();
    }

    let histories = Histories::of(old, &new);
    for (object, old) in objects.iter_mut().zip(old) {
        object.follow_renames(&old.namespace, &|reference| histories.renamed(reference));
    }
    left_behind(objects, old, &new)
}

impl Histories {
    fn of(old: &[Identity], new: &[Identity]) -> Histories {
        let mut histories: HashMap<_, Vec<_>> = HashMap::new();
        for (old, new) in old.iter().cloned().zip(new.iter().cloned()) {
            let key = (old.kind.clone(), old.name.clone());
            histories.entry(key).or_default().push(History { old, new });
        }
        Histories(histories)
    }

    /// Inputs often keep stale namespaces, so a namespace counts only among namesakes.
    fn renamed(&self, reference: &Identity) -> Option<Identity> {
        let key = (reference.kind.clone(), reference.name.clone());
        let History { old, new } = match self.0.get(&key)?.as_slice() {
            [only] => only,
            namesakes => namesakes.iter().find(|it| it.old == *reference)?,
        };
        if old == new {
            return None;
        }
        let is_moved = old.namespace != new.namespace;
        let namespace = if is_moved { new } else { reference }.namespace.clone();
        Some(Identity {
            namespace,
            ..new.clone()
        })
    }
}

/// Arguments and variables that still have a name that no object has.
fn left_behind(objects: &[Object], old: &[Identity], new: &[Identity]) -> Vec<Finding> {
    let in_use: HashSet<_> = new.iter().map(|it| it.name.as_str()).collect();
    let mut gone = HashMap::new();
    for (old, new) in old.iter().zip(new) {
        if TOLD_KINDS.contains(&old.kind.as_str()) && !in_use.contains(old.name.as_str()) {
            gone.insert(old.name.as_str(), new);
        }
    }

    let mut findings = Vec::new();
    for deployment in objects.iter().filter_map(Object::read_as::<Deployment>) {
        let containers = deployment.pod().located_containers(deployment.name());
        for parameter in containers
            .into_iter()
            .flat_map(LocatedContainer::parameters)
        {
            let services = parameter
                .names()
                .filter_map(Host::parse)
                .filter(|it| it.is_full);
            // A name may follow its namespace and a slash.
            let is_path = parameter.value.starts_with('/');
            let whole = parameter.value.rsplit('/').next().filter(|_| !is_path);
            let mut names = services.map(|it| it.service).chain(whole);
            if let Some((old_name, new)) = names.find_map(|name| gone.get_key_value(name)) {
                findings.push(old_name_kept(parameter, old_name, new));
            }
        }
    }
    findings
}

fn old_name_kept(parameter: Parameter, old_name: &str, new: &Identity) -> Finding {
    let Identity { kind, name, .. } = new;
    let cause =
        format!("{parameter} names `{old_name}`, but a patch renames that {kind} to `{name}`");
    Code::NameReplaced
        .at(parameter, cause)
        .help("patch this value too, if it means that object")
}
