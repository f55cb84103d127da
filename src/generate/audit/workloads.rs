//! Pods that will not run where the others do, or not as the account that their rights were given to.

use std::collections::HashSet;

use crate::finding::{ENOUGH, Finding, list, say};
use crate::generate::resolve::certificates::Certificates;
use crate::generate::resolve::permissions::subject_account;
use crate::model::kube::{Collection, Kind, pod};
use crate::text::yaml::Node;

/// A webhook's pods often depend on a helper, which must then be able to run on the same nodes.
pub fn scheduling(objects: &Collection, certificates: &Certificates, findings: &mut Vec<Finding>) {
    let constraints = |deployment: &Node| {
        ["tolerations", "nodeSelector"].map(|key| pod::spec(deployment)[key].to_json())
    };
    let mut seen = HashSet::from([constraints(&Node::default())]);
    let servers = certificates
        .servers
        .values()
        .map(|server| server.deployment);
    for server in servers
        .filter(|server| seen.insert(constraints(server)))
        .take(ENOUGH)
    {
        let wanted = pod::spec(server);
        for deployment in objects.of(Kind::Deployment) {
            let own = pod::spec(deployment);
            let is_tolerated = |taint: &&Node| {
                own["tolerations"]
                    .items()
                    .iter()
                    .any(|it| covers(it, taint))
            };
            let taints = wanted["tolerations"]
                .items()
                .iter()
                .filter(|it| !is_tolerated(it))
                .map(|it| it["key"].as_str().unwrap_or("any taint"));
            let labels = wanted["nodeSelector"]
                .entries()
                .filter(|(key, _)| own["nodeSelector"][key].is_null())
                .map(|(key, _)| key);
            for (what, missing) in [
                ("toleration", taints.collect::<Vec<_>>()),
                ("node selector", labels.collect()),
            ] {
                if !missing.is_empty() {
                    findings.push(say::scheduling_differs(
                        deployment.name_pos(),
                        deployment.name(),
                        what,
                        list(missing),
                        server.name(),
                    ));
                }
            }
        }
    }
}

fn covers(own: &Node, wanted: &Node) -> bool {
    let matches = |key: &str| own[key].is_empty() || own[key] == wanted[key];
    let is_same_value = own["key"] == wanted["key"]
        && own["value"] == wanted["value"]
        && wanted["operator"].str() != "Exists";
    matches("effect")
        && if own["operator"].str() == "Exists" {
            matches("key")
        } else {
            is_same_value
        }
}

pub fn default_account(
    objects: &Collection,
    extra_accounts: &[String],
    findings: &mut Vec<Finding>,
) {
    let mut used: HashSet<_> = objects
        .iter()
        .filter_map(|object| pod::workload_account(object))
        .collect();
    used.extend(extra_accounts.iter().map(String::as_str));
    let subjects = objects
        .iter()
        .filter(|object| object.kind.is_binding())
        .flat_map(|binding| binding["subjects"].items());
    let idle: Vec<_> = subjects
        .filter_map(|it| {
            Some((
                subject_account(it).filter(|name| !used.contains(name))?,
                it["namespace"].str(),
            ))
        })
        .collect();
    for deployment in objects
        .of(Kind::Deployment)
        .filter(|it| pod::workload_account(it) == Some(pod::DEFAULT_ACCOUNT))
        .take(ENOUGH)
    {
        // An account in another namespace, such as Prometheus', belongs to someone else.
        let is_ours = |(name, namespace): &&(&str, &str)| {
            *namespace == deployment.namespace()
                || !objects.named(Kind::ServiceAccount, name).is_empty()
        };
        let names: indexmap::IndexSet<_> =
            idle.iter().filter(is_ours).map(|(name, _)| name).collect();
        if !names.is_empty() {
            findings.push(say::runs_as_default(
                deployment.name_pos(),
                deployment.name(),
                list(names),
            ));
        }
    }
}
