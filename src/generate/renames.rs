//! Updates references to objects whose name or namespace a patch changed, as kustomize does.

use std::collections::{HashMap, HashSet};

use crate::check::runtime::namespaces::Host;
use crate::finding::{Code, Finding};
use crate::model::kube::Object;
use crate::model::kube::patch::references::Identity;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::parameter::{LocatedContainer, Parameter};

/// The kinds of object whose name is often passed to a program in an argument or env var.
const KINDS_IN_PARAMETERS: [&str; 4] = ["ConfigMap", "Secret", "Service", "ServiceAccount"];

struct History {
    old: Identity,
    new: Identity,
}

/// Each object's identity before and after patching, keyed by its original kind and name.
struct Histories(HashMap<(String, String), Vec<History>>);

/// Updates references to renamed objects. `old` holds each object's identity before patching.
pub fn follow(objects: &mut [Object], old: &[Identity]) -> Vec<Finding> {
    let new: Vec<_> = objects.iter().map(Object::identity).collect();
    if new == old {
        return Vec::new();
    }

    let histories = Histories::of(old, &new);
    for (object, old) in objects.iter_mut().zip(old) {
        object.follow_renames(&old.namespace, &|reference| histories.renamed(reference));
    }
    stale_parameters(objects, old, &new)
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

    /// Returns the new identity of a referenced object. Namespaces in manifests are often stale, so
    /// they are compared only if several objects have the same kind and name.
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

/// Reports the container arguments and env vars that still use the old name of a renamed object.
fn stale_parameters(objects: &[Object], old: &[Identity], new: &[Identity]) -> Vec<Finding> {
    let in_use: HashSet<_> = new.iter().map(|it| it.name.as_str()).collect();
    let mut gone = HashMap::new();
    for (old, new) in old.iter().zip(new) {
        if KINDS_IN_PARAMETERS.contains(&old.kind.as_str()) && !in_use.contains(old.name.as_str()) {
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
            // The value may be `namespace/name`, so take the last segment unless it is a file path.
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
