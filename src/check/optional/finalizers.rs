//! Finds operators that OpenShift will not let own their children. OpenShift turns on the admission
//! plugin OwnerReferencesPermissionEnforcement, which other clusters leave off.

use indexmap::IndexSet;

use super::Values;
use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::crd::split_crd_name;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::grants::{Grants, Rights};
use crate::model::view::Text;

/// The usual children of a custom resource. ConfigMaps and Secrets are left out, since operators
/// also create those for themselves, with no owner.
const CHILDREN: [(&str, &str); 7] = [
    ("apps", "deployments"),
    ("apps", "statefulsets"),
    ("apps", "daemonsets"),
    ("batch", "jobs"),
    ("batch", "cronjobs"),
    ("", "pods"),
    ("", "services"),
];

pub fn check_rights(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let crds: IndexSet<_> = csv
        .owned_crds()
        .iter()
        .map(|it| it.name())
        .take(ENOUGH)
        .collect();
    for (account, rights) in Grants::of(bundle).of_accounts_in(csv.deployments()) {
        let mut children = CHILDREN.into_iter();
        let Some((_, child)) =
            children.find(|(group, resource)| rights.allow(group, resource, "create"))
        else {
            continue;
        };
        // Few of an operator's CRDs have children. An author who grants one has chosen which.
        if !rights.is_complete || crds.iter().any(|crd| may_finalize(&rights, *crd)) {
            continue;
        }
        let lacking: Vec<_> = crds
            .iter()
            .filter(|crd| is_controlled(&rights, **crd))
            .collect();
        let Some(&&first) = lacking.first() else {
            continue;
        };

        let resources = lacking
            .iter()
            .map(|crd| format!("{}/finalizers", split_crd_name(crd.or_empty()).0));
        let cause = format!(
            "account `{account}` creates `{child}` and may not update {}, \
             so OpenShift refuses a child whose owner reference has `blockOwnerDeletion`",
            list(resources)
        );
        let (plural, group) = split_crd_name(first.or_empty());
        let fix = format!(
            "add a rule such as `{{apiGroups: [{group}], resources: [{plural}/finalizers], \
             verbs: [update]}}` to a role of that account"
        );
        let finding = Code::FinalizersForbidden.at(first, cause).help(fix);
        findings.push(finding.harmless_if(was_built_on_openshift(&rights)));
    }
}

/// An operator that uses OpenShift's APIs has run there, where its first child would have failed.
/// A right to use an SCC proves nothing, since this validator suggests adding one.
fn was_built_on_openshift(rights: &Rights) -> bool {
    let mut groups = rights.rules.iter().flat_map(|rule| rule.groups().strs());
    groups.any(|group| group.ends_with(".openshift.io") && group != "security.openshift.io")
}

fn may_finalize(rights: &Rights, crd: Text) -> bool {
    let (plural, group) = split_crd_name(crd.or_empty());
    rights.allow(group, &format!("{plural}/finalizers"), "update")
}

/// Whether the account writes the CRD's resources, as their controller does.
fn is_controlled(rights: &Rights, crd: Text) -> bool {
    let (plural, group) = split_crd_name(crd.or_empty());
    let may_write = |resource: &str| {
        rights.allow(group, resource, "update") || rights.allow(group, resource, "patch")
    };
    may_write(plural) || may_write(&format!("{plural}/status"))
}
