//! Reports the objects and keys that a pod needs in order to start, and that an install does not
//! provide. `secrets.rs` reports a whole Secret, because its fix depends on certificates.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding, list, nearest};
use crate::model::kube::workload::container::Container;
use crate::model::olm::SECRET_KEYS;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::grants::{Grants, Rights};
use crate::model::olm::needs::{Lack, Need, NeededKind, Supplied, Supplier, Supply};
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::view::Text;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_needs),
    Rule::seen_at_install(check_single_files),
];

fn check_needs(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let supply = Supply::of(bundle);
    let starters = LazyCell::new(|| rights_of_starters(bundle, &supply));
    for deployment in bundle.csv().deployments() {
        let account = deployment.pod().running_account();
        let may_be_made = |need: &Need, verb| {
            let (group, resource) = need.kind.resource();
            let mut others = starters.iter().filter(|(name, _)| **name != account);
            others.any(|(_, rights)| rights.allow(group, resource, verb))
        };
        for lack in supply.lacks(deployment) {
            findings.push(match lack {
                Lack::Object(need) if need.kind == NeededKind::Secret => continue,
                Lack::Object(need) => {
                    missing_object(deployment, &need).harmless_if(may_be_made(&need, "create"))
                }
                Lack::Key { need, key, found } => match found.supplier {
                    Supplier::Olm => not_in_olms_secret(key),
                    _ => missing_key(deployment, &need, key, found)
                        .harmless_if(is_placeholder(found) && may_be_made(&need, "update")),
                },
            });
        }
    }
}

/// Returns the rights of the Deployments that lack nothing, by account. One of them may create what
/// the pods of another account wait for. A shared account shows no such division of work.
fn rights_of_starters<'a>(
    bundle: &'a Bundle,
    supply: &Supply<'a>,
) -> IndexMap<&'a str, Rights<'a>> {
    let deployments = bundle.csv().deployments().iter();
    let starters = deployments.filter(|it| supply.lacks(*it).is_empty());
    Grants::of(bundle).of_accounts_in(starters)
}

/// Whether the object is shipped empty, which suggests that a program fills it.
fn is_placeholder(found: &Supplied) -> bool {
    found.keys.as_ref().is_some_and(BTreeSet::is_empty)
}

fn missing_object(deployment: DeploymentEntry, need: &Need) -> Finding {
    let cause = format!(
        "the pods of Deployment `{}` cannot start without {need}, which the bundle does not ship",
        deployment.name()
    );
    let fix = match need.kind {
        NeededKind::Claim => {
            "use an `ephemeral` volume or an `emptyDir`, as a bundle cannot hold a claim, \
             or tell users to create it before they install"
        }
        NeededKind::PriorityClass => "add it to the input, or remove `priorityClassName`",
        NeededKind::Secret | NeededKind::ConfigMap => {
            "add it to the input, set `optional: true` beside its name, \
             or tell users to create it before they install"
        }
    };
    Code::ObjectMissing.at(need.name, cause).help(fix)
}

fn missing_key(deployment: DeploymentEntry, need: &Need, key: Text, found: &Supplied) -> Finding {
    let cause = format!(
        "the pods of Deployment `{}` cannot start without the key `{key}`, which {need} lacks",
        deployment.name()
    );
    let held = found.keys.iter().flatten().copied().take(ENOUGH);
    let fix = match nearest(key.or_empty(), held) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "add that key, or set `optional: true` beside the object's name".to_owned(),
    };
    Code::KeyMissing.at(key, cause).help(fix)
}

/// Reports a `subPath` that names no file of its volume. The kubelet then mounts an empty folder.
fn check_single_files(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let supply = Supply::of(bundle);
    for deployment in bundle.csv().deployments() {
        let mounts = deployment
            .pod()
            .all_containers()
            .flat_map(Container::mounts);
        let single: Vec<_> = mounts.filter(|it| !it.sub_path().is_empty()).collect();
        if single.is_empty() {
            continue;
        }
        let files = supply.files_by_volume(deployment);
        for mount in single.into_iter().take(ENOUGH) {
            let file = mount.sub_path();
            let is_wanted =
                |held: &&str| without_dots(held).starts_with(without_dots(file.or_empty()));
            if let Some(held) = files.get(mount.name().or_empty())
                && !held.iter().any(is_wanted)
            {
                let cause = format!(
                    "volume `{}` of Deployment `{}` has no file `{file}`, \
                     so `{}` will be an empty folder",
                    mount.name(),
                    deployment.name(),
                    mount.path()
                );
                let fix = format!(
                    "add that key, or mount another file; the volume holds {}",
                    list(held)
                );
                findings.push(Code::KeyMissing.at(file, cause).help(fix));
            }
        }
    }
}

fn without_dots(path: &str) -> PathBuf {
    let components = Path::new(path).components();
    components.filter(|it| *it != Component::CurDir).collect()
}

fn not_in_olms_secret(key: Text) -> Finding {
    let cause = format!(
        "OLM's Secret has no key `{key}`, only {}, so a pod that requires it does not start",
        list(SECRET_KEYS)
    );
    let fix = "take `tls.crt` or `tls.key`, or set `optional: true` beside the Secret's name";
    Code::CertKeyAbsent.at(key, cause).help(fix)
}
