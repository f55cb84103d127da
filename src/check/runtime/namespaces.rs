//! Finds arguments, env vars and ConfigMap lines ("parameters") that hard-code the operator's
//! namespace, which under OLM the user chooses.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding, Fix, Safety};
use crate::model::kube::network::service::Service;
use crate::model::kube::syntax::names::is_dns_label;
use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::workload::rewrite::OWN_NAMESPACE;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::input_facts::InputFacts;
use crate::model::olm::parameters::Parameters;
use crate::model::olm::{secret_name, service_name};
use crate::project::config::changes;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_parameters)];

/// Namespaces that every cluster has. A mention of one need not mean the operator's own objects.
const SHARED: [&str; 2] = ["default", "kube-system"];

/// Words in a parameter's name for systems that have namespaces of their own.
const OTHER_SYSTEMS: &[&str] = &[
    "cloudwatch",
    "consul",
    "containerd",
    "image",
    "nomad",
    "registry",
    "repository",
    "temporal",
    "vault",
];

/// The names of the operator's objects. Those that OLM creates count too, or a fix that puts in
/// one of their names would hide the namespace beside it.
pub struct OwnNames {
    services: HashSet<String>,
    objects: HashSet<String>,
}

impl OwnNames {
    pub fn of(bundle: &Bundle) -> OwnNames {
        let mut services = bundle.input.service_names.clone();
        services.extend(bundle.all::<Service>().map(|it| it.name().to_owned()));
        let mut objects = bundle.input.object_names.clone();
        for server in bundle.csv().servers() {
            let name = server.deployment.name().or_empty();
            services.insert(service_name(name));
            objects.extend([service_name(name), secret_name(name)]);
        }
        OwnNames { services, objects }
    }

    /// Whether a host name is that of a Service in the operator's namespace.
    pub fn has_host(&self, host: &Host, input: &InputFacts) -> bool {
        let is_own_namespace = input.namespaces.contains(host.namespace);
        let is_own_service = self.services.contains(host.service);
        if host.is_full {
            return is_own_service || (is_own_namespace && !SHARED.contains(&host.namespace));
        }
        is_own_namespace && is_own_service
    }
}

/// Reports parameters that hard-code the operator's namespace. A finished bundle does not record
/// that namespace, so there only a `name.namespace.svc` address of its own Service is detected.
fn check_parameters(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let input = &bundle.input;
    let own = OwnNames::of(bundle);
    for parameter in Parameters::new(bundle.csv(), bundle.all()).all() {
        let mut hosts: Vec<_> = parameter.names().filter_map(Host::parse).collect();
        hosts.retain(|host| own.has_host(host, input));
        hosts.retain(|host| host.is_full || !parameter.is_about(&["id", "group", "label"]));
        let items = parameter.value.split(',').map(str::trim);
        let plain = items.filter_map(|item| own_namespace_in(item, parameter, &own, input));
        let plain = plain.take(ENOUGH);
        let mentions: Vec<_> = hosts.iter().map(|it| it.namespace).chain(plain).collect();
        let Some(&namespace) = mentions.first() else {
            continue;
        };

        let safety = Safety::Safe
            .unless(
                !hosts.iter().all(|host| own.services.contains(host.service)),
                "the bundle lacks that Service, so it may stay in that namespace",
            )
            .unless(
                hosts.is_empty() && SHARED.contains(&namespace),
                "every cluster has that namespace, so it may be meant",
            )
            .unless(
                hosts.is_empty() && parameter.is_about(OTHER_SYSTEMS),
                "it may be a namespace of another system than Kubernetes",
            );
        let cause = format!(
            "{parameter} names the namespace `{namespace}`, but OLM installs the operator, \
             with its Services and rights, where the user chooses"
        );
        let fix = own_namespace_fix(parameter, mentions, safety);
        let finding = Code::NamespaceFixed.at(parameter, cause).help(fix);
        findings.push(finding.recurring());
    }
}

/// Returns the fix that uses the pod's namespace for the first of `mentions` and its repeats.
fn own_namespace_fix(parameter: Parameter, mut mentions: Vec<&str>, safety: Safety) -> Fix {
    if parameter.located().is_none() {
        return Fix::from(
            "leave the namespace out, or pass it in a variable from `metadata.namespace`: \
             nothing is substituted in a ConfigMap",
        );
    }
    let first = mentions[0];
    mentions.retain(|mention| *mention == first);
    mentions.sort_by_key(|mention| mention.as_ptr());
    let change = changes::replace_in_parameter(parameter, &mentions, OWN_NAMESPACE);
    Fix::from("take it from a variable whose `fieldRef` is `metadata.namespace`").by(safety, change)
}

/// Returns the operator's namespace if `item` uses it as a namespace, not as the program's name.
fn own_namespace_in<'a>(
    item: &'a str,
    parameter: Parameter,
    own: &OwnNames,
    input: &InputFacts,
) -> Option<&'a str> {
    if input.namespaces.contains(item) {
        return takes_own_namespace(parameter, item).then_some(item);
    }
    let (namespace, name) = match item.strip_prefix("system:serviceaccount:") {
        Some(account) => account.split_once(':')?,
        None => item.split_once('/')?,
    };
    let is_reference = input.namespaces.contains(namespace) && own.objects.contains(name);
    let is_other_path = parameter.is_about(&["image", "repository", "repo", "class"]);
    (is_reference && !is_other_path).then_some(namespace)
}

fn takes_own_namespace(parameter: Parameter, namespace: &str) -> bool {
    // Ignore metric prefixes, which are also called namespaces, and exclusions of `kube-system`.
    let is_prefix = parameter.is_about(&["metric", "metrics", "statsd", "prefix", "label"]);
    let is_skipped = parameter.is_about(&[
        "exclude", "excluded", "exempt", "ignore", "ignored", "skip", "deny",
    ]);
    // Ignore `namespace` in a manifest inside a ConfigMap: the operator usually overrides it.
    let is_of_manifest = parameter.name == "namespace" && parameter.is_in_manifest();
    if is_prefix || is_of_manifest || (is_skipped && SHARED.contains(&namespace)) {
        return false;
    }
    parameter.name == "-n"
        || parameter.name.to_lowercase().contains("namespace")
        || parameter.is_about(&["ns"])
}

/// A host name that may be a Service's DNS name: `service.namespace`, with or without `.svc`.
pub struct Host<'a> {
    pub service: &'a str,
    pub namespace: &'a str,
    /// Whether `.svc` follows the namespace, which proves that the host is a Service.
    pub is_full: bool,
}

impl<'a> Host<'a> {
    pub fn parse(name: &'a str) -> Option<Host<'a>> {
        let labels: Vec<_> = name.split('.').collect();
        let end = labels.iter().skip(2).position(|label| *label == "svc");
        let (service, namespace) = match (end, labels.as_slice()) {
            (Some(start), _) => (labels[start], labels[start + 1]),
            (None, [service, namespace]) => (*service, *namespace),
            _ => return None,
        };
        let is_full = end.is_some();
        is_dns_label(namespace).then_some(Host {
            service,
            namespace,
            is_full,
        })
    }
}
