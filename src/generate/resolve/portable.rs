//! Finds the bindings that the `portableBindings` setting makes work in any namespace.

use std::collections::{HashMap, HashSet};

use crate::finding::Finding;
use crate::finding::common::setting_unused;
use crate::model::kube::rbac::{Binding, Subject};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::{Collection, Kind, Object, ObjectId};
use crate::model::olm::input_facts::InputFacts;
use crate::project::config::{Config, ObjectPattern};

/// The listed bindings, each with the indexes of its subjects that are installed with the operator.
pub struct Portable<'a>(HashMap<ObjectId, (Binding<'a>, Vec<usize>)>);

impl<'a> Portable<'a> {
    /// Finds the listed bindings, and reports each entry that has no effect.
    pub fn find(
        objects: &'a Collection,
        config: &Config,
        input: &InputFacts,
        findings: &mut Vec<Finding>,
    ) -> Portable<'a> {
        let declared = objects.of(Kind::ServiceAccount).map(Object::name);
        let running = objects.all::<Deployment>().map(|it| it.pod().account());
        let accounts: HashSet<_> = declared.chain(running).collect();
        let is_local = |subject: Subject| {
            subject.account().is_some_and(|it| accounts.contains(it))
                && input.may_be_operators(subject.namespace().or_empty())
        };

        let mut portable = HashMap::new();
        for (index, entry) in config.portable_bindings.iter().enumerate() {
            let mut is_used = false;
            for binding in bindings_of(entry, objects) {
                let subjects = binding.subjects().iter().enumerate();
                let local = subjects.filter(|(_, subject)| is_local(*subject));
                let local: Vec<_> = local.map(|(index, _)| index).collect();
                if !local.is_empty() && can_be_portable(binding, objects) {
                    portable.insert(binding.id(), (binding, local));
                    is_used = true;
                }
            }
            if !is_used {
                let pos = config.item_pos("portableBindings", index);
                let what = "binding of a known role to one of the operator's accounts";
                findings.push(setting_unused(pos, "portableBindings", entry, what));
            }
        }
        Portable(portable)
    }

    /// Returns the accounts that get the binding's rules in the CSV's `clusterPermissions`.
    pub fn accounts_of(&self, binding: Binding<'a>) -> Vec<&'a str> {
        let listed = self.0.get(&binding.id());
        let Some((_, local)) = listed.filter(|_| binding.needs_cluster_permissions()) else {
            return Vec::new();
        };
        let subjects: Vec<_> = binding.subjects().iter().collect();
        let names = local.iter().map(|&index| subjects[index].name());
        names.map(|name| name.or_empty()).collect()
    }

    /// Returns the indexes of each listed binding's subjects that are installed with the operator.
    pub fn local_subjects(self) -> HashMap<ObjectId, Vec<usize>> {
        let all = self.0.into_iter();
        all.map(|(id, (_, local))| (id, local)).collect()
    }
}

fn can_be_portable(binding: Binding, objects: &Collection) -> bool {
    !binding.needs_cluster_permissions()
        || binding.role(objects).is_some()
        || binding.role_ref().built_in_rules().is_some()
}

fn bindings_of<'a>(entry: &ObjectPattern, objects: &'a Collection) -> Vec<Binding<'a>> {
    let kinds = [Kind::RoleBinding, Kind::ClusterRoleBinding].into_iter();
    let candidates: Vec<_> = match entry.exact_name() {
        Some(name) => kinds.flat_map(|kind| objects.named(kind, name)).collect(),
        None => objects.iter().collect(),
    };
    let covered = candidates.into_iter().filter(|it| entry.covers(it));
    covered.filter_map(Object::read_as).collect()
}
