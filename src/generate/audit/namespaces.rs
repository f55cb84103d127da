//! Settings that name the namespace which the input was rendered into.

use std::collections::HashSet;

use super::Ledger;
use crate::check::runtime::namespaces::{Fixed, Host, report};
use crate::finding::Finding;
use crate::model::kube::rbac::Binding;
use crate::model::kube::syntax::names::is_real_namespace;
use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::{Collection, Kind, Object};

/// Namespaces that also hold what is not the operator's.
const SHARED: [&str; 2] = ["default", "kube-system"];

pub fn check_parameters(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let objects = ledger.facts.objects;
    let home = Home {
        namespaces: namespaces(ledger),
        names: objects.iter().map(Object::name).collect(),
        objects,
    };
    let mut fixed = Vec::new();
    for parameter in ledger.parameters().all() {
        if let Some(namespace) = home.named_in(parameter) {
            fixed.push(Fixed {
                parameter,
                namespace,
            });
        }
    }
    report(&fixed, findings);
}

/// Many charts leave their objects' namespace to Helm, but a subject has to spell it out.
fn namespaces<'a>(ledger: &Ledger<'a>) -> HashSet<&'a str> {
    let objects = ledger.facts.objects;
    let mut found: HashSet<_> = objects
        .of(Kind::Deployment)
        .map(Object::namespace)
        .collect();
    if found.contains("") {
        let accounts: HashSet<_> = ledger
            .csv
            .deployments()
            .iter()
            .map(|it| it.pod().account())
            .collect();
        for subject in objects.all().flat_map(Binding::subjects) {
            if subject
                .account()
                .is_some_and(|name| accounts.contains(name))
            {
                found.insert(subject.namespace().or_empty());
            }
        }
        let routes = ledger.facts.routes.iter();
        found.extend(routes.map(|route| route.client.service().namespace().or_empty()));
    }
    found.retain(|name| is_real_namespace(name));
    found
}

struct Home<'a> {
    namespaces: HashSet<&'a str>,
    /// Of all objects.
    names: HashSet<&'a str>,
    objects: &'a Collection,
}

impl<'a> Home<'a> {
    /// The namespace is often the program's name too, so only a word that is used as one counts.
    fn named_in(&self, parameter: Parameter<'a>) -> Option<&'a str> {
        let mut hosts = parameter.names().filter_map(Host::parse);
        if let Some(host) = hosts.find(|host| self.is_own_host(host, parameter)) {
            return Some(host.namespace);
        }
        let mut items = parameter.value.split(',');
        items.find_map(|item| self.in_item(item.trim(), parameter))
    }

    fn is_own_host(&self, host: &Host, parameter: Parameter) -> bool {
        let is_home = self.namespaces.contains(host.namespace);
        if !is_home && !host.is_full {
            return false;
        }
        let is_in_input = !self.objects.named(Kind::Service, host.service).is_empty();
        if host.is_full {
            return is_in_input || (is_home && !SHARED.contains(&host.namespace));
        }
        is_in_input && !parameter.is_about(&["id", "group", "label"])
    }

    fn in_item(&self, item: &'a str, parameter: Parameter) -> Option<&'a str> {
        if self.namespaces.contains(item) {
            return takes_own_namespace(parameter, item).then_some(item);
        }
        let (namespace, name) = match item.strip_prefix("system:serviceaccount:") {
            Some(account) => account.split_once(':')?,
            None => item.split_once('/')?,
        };
        let is_reference = self.namespaces.contains(namespace) && self.names.contains(name);
        (is_reference && !parameter.is_about(&["image", "repository", "repo", "class"]))
            .then_some(namespace)
    }
}

fn takes_own_namespace(parameter: Parameter, namespace: &str) -> bool {
    // A metric's prefix is called a namespace too, and every cluster has a shared one to skip.
    let is_prefix = parameter.is_about(&["metric", "metrics", "statsd", "prefix", "label"]);
    let is_skipped = parameter.is_about(&[
        "exclude", "excluded", "exempt", "ignore", "ignored", "skip", "deny",
    ]);
    // A program that applies a manifest out of a ConfigMap usually sets its namespace.
    let is_of_manifest = parameter.name == "namespace" && parameter.is_in_manifest();
    if is_prefix || is_of_manifest || (is_skipped && SHARED.contains(&namespace)) {
        return false;
    }
    parameter.name == "-n"
        || parameter.name.to_lowercase().contains("namespace")
        || parameter.is_about(&["ns"])
}
